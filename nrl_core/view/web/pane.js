// One picture. The base canvas holds everything at rest, and another its names; the overlay holds only what is lit, so hover stays cheap.

import { Camera } from "./camera.js";
import { count, element, iconButton, setText, sizedContext } from "./dom.js";
import { paintEdges, paintLit, paintPicture, paintTrails } from "./layers.js";
import * as paint from "./paint.js";
import { nearest } from "./pointer.js";
import { radii, ranked } from "./sizes.js";

/** How many pixels of edges a picture may cost. */
const EDGE_PIXELS = 20e6;
const EDGE_PIXELS_IN_MOTION = 1.5e6;
/** A crowd that is drawn again within this time is moving, as in a drag, and is drawn quickly until it rests. */
const REST_MS = 160;
const MOST_SHARP_IN_MOTION = 50000;
/** So many of the largest nodes in view can be pointed at anywhere on their discs. */
const MOST_LARGE = 300;

export class Pane {
  camera = new Camera();
  points = null;
  screen = null;
  solid = 0;
  origins = null;
  give = 0;
  radius = 3;
  showsEdges = true;
  showsLinks = true;
  showsRegions = true;
  /** Where the numbered links run. */
  routes = [];
  lassoPath = null;
  /** Rows that are not there yet (`landed` = 0) or are still falling into place. */
  late = null;
  landed = 1;
  /** Paints a method's workings over the dimmed picture. */
  painter = null;
  /** What to tell the user if edges were left out. */
  thinning = "";
  #stale = true;
  #drawnAt = -Infinity;
  #isRough = false;
  #restTimer = 0;
  #held = { canvas: document.createElement("canvas"), lit: null };
  #themeKey = "";
  /** What the layers paint from. */
  #frame = null;

  constructor(name, title, requestFrame) {
    this.requestFrame = requestFrame;
    this.base = element("canvas", { className: "lv-base", role: "img", "aria-label": title });
    this.words = element("canvas", { className: "lv-names" });
    this.overlay = element("canvas", { className: "lv-overlay" });
    this.title = element("strong", {}, title);
    this.caption = element("span", { className: "lv-caption" });
    this.message = element("p", { className: "lv-message" });
    this.toolButtons = {
      lasso: iconButton("lasso", "Drag to select (Shift adds)", () => this.setTool("lasso")),
      move: iconButton("move", "Drag to move or turn, scroll to zoom", () => this.setTool("move")),
    };
    this.tools = element(
      "div",
      { className: "lv-tools" },
      ...Object.values(this.toolButtons),
      iconButton("zoomIn", "Zoom in (Ctrl + scroll)", () => this.zoomBy(1.5)),
      iconButton("zoomOut", "Zoom out", () => this.zoomBy(1 / 1.5)),
      iconButton("fit", "Show everything (double-click)", () => this.resetCamera()),
    );
    this.body = element("div", { className: "lv-body" }, this.base, this.words, this.overlay, this.message);
    const header = element("header", {}, this.title, this.caption, this.tools);
    this.root = element("section", { className: "lv-pane", "data-pane": name }, header, this.body);
    this.setTool("lasso");
    new ResizeObserver(() => this.invalidate()).observe(this.body);
  }

  setTool(tool) {
    this.tool = this.root.dataset.tool = tool;
    for (const [name, button] of Object.entries(this.toolButtons)) button.setAttribute("aria-pressed", name === tool);
  }

  setCaption(text) {
    setText(this.caption, (this.caption.title = text));
  }

  zoomBy(factor, about) {
    this.camera.zoomBy(factor, about);
    this.invalidate();
  }

  /** The row under the point: the topmost whose disc holds it, or else the nearest within reach. */
  rowAt(point, reach) {
    const { screen, scene, style, radiusOf } = this.#frame;
    const holds = (row) => Math.hypot(screen.x[row] - point[0], screen.y[row] - point[1]) <= radiusOf(row);
    const closest = nearest(screen, point, this.radius + reach);
    if (closest !== null && holds(closest)) return closest;
    return paint.firstVisible(screen, ranked(scene, style).falling, MOST_LARGE).find(holds) ?? closest;
  }

  /** Bring these rows into view, if they are not. */
  reveal(rows) {
    const { x, y, width, height } = this.screen ?? {};
    const placed = this.screen ? rows.filter((row) => !Number.isNaN(y[row])) : [];
    if (!placed.every((row) => x[row] > 8 && x[row] < width - 8 && y[row] > 8 && y[row] < height - 8)) this.frame(placed, this.camera.zoom);
  }

  /** Fill most of the pane with these rows. */
  frame(rows, mostZoom) {
    const { x, y, width, height } = this.screen;
    const ends = (axis) => rows.reduce(([low, high], i) => [Math.min(low, axis[i]), Math.max(high, axis[i])], [Infinity, -Infinity]);
    const [[left, right], [top, bottom]] = [ends(x), ends(y)];
    const fit = 0.72 * Math.min(width / (right - left), height / (bottom - top));
    if (fit * this.camera.zoom < 1.3) return this.resetCamera();
    this.camera.pan((width - left - right) / 2, (height - top - bottom) / 2);
    this.zoomBy(Math.min(fit, mostZoom / this.camera.zoom));
  }

  /** The camera, in terms that hold at any size. Null until it has been moved. */
  viewpoint() {
    const { zoom, shift, extent, yaw, pitch } = this.camera;
    if (!extent || (zoom === 1 && !shift[0] && !shift[1] && !this.solid)) return null;
    return { zoom, across: shift[0] / extent[0], up: -shift[1] / extent[1], yaw, pitch };
  }

  lookFrom({ zoom, across, up, yaw, pitch }) {
    // The next projection turns the shift into pixels, as it does after a change of size.
    Object.assign(this.camera, { zoom, shift: [across, -up], extent: [1, 1], yaw, pitch });
    this.invalidate();
  }

  resetCamera() {
    this.camera.reset();
    this.invalidate();
  }

  paintOver(painter) {
    this.#stale ||= Boolean(painter) !== Boolean(this.painter);
    this.painter = painter;
  }

  /** `origins` are places from which the points have come, and `give` is as in Camera.project. */
  show(points, solid, { origins = null, give = 0 } = {}) {
    if (points !== this.points || solid !== this.solid || origins !== this.origins || give !== this.give) this.#stale = true;
    Object.assign(this, { points, solid, origins, give });
  }

  invalidate(baseToo = true) {
    this.#stale ||= baseToo;
    this.requestFrame();
  }

  draw(scene, style, links, lit, theme, inMotion) {
    const themeKey = `${theme.scale} ${theme.text}`;
    this.#stale ||= themeKey !== this.#themeKey;
    this.#themeKey = themeKey;
    const sets = this.showsLinks ? links : [];
    const isMoving = inMotion || performance.now() < this.#drawnAt + REST_MS;
    const isRedrawn = this.#stale || (this.#isRough && !isMoving);
    if (isRedrawn) this.#drawBase(scene, style, sets, theme, isMoving, inMotion);
    this.#stale = false;
    const context = sizedContext(this.overlay);
    const litRows = lit.held?.rows.length ?? lit.rows.length;
    this.root.dataset.lit = this.screen ? litRows : 0;
    this.base.classList.toggle("lv-dim", litRows > 0 || this.painter !== null);
    if (this.screen) this.painter?.(context, this.screen, this.radius);
    if (this.screen && lit.held) this.#drawHeld(context, lit.held, sets);
    if (this.screen && lit.rows.length) paintLit(context, this.#frame, lit, sets, this.routes);
    if (this.lassoPath) paint.lasso(context, this.lassoPath, theme.text);
    if (isRedrawn) this.#drawnAt = performance.now();
    clearTimeout(this.#restTimer);
    if (this.#isRough) this.#restTimer = setTimeout(this.requestFrame, REST_MS);
  }

  /** A large selection is painted once and then copied. */
  #drawHeld(context, lit, sets) {
    const { canvas } = this.#held;
    if (this.#held.lit !== lit) {
      Object.assign(canvas, { width: this.overlay.width, height: this.overlay.height });
      canvas.getContext("2d").setTransform(context.getTransform());
      paintLit(canvas.getContext("2d"), this.#frame, lit, sets, this.routes);
      this.#held.lit = lit;
    }
    context.drawImage(canvas, 0, 0, this.screen.width, this.screen.height);
  }

  /** `isMoving` includes a drag or a zoom; `isGliding` is for the points' own motion. */
  #drawBase(scene, given, sets, theme, isMoving, isGliding) {
    const [context, words] = [sizedContext(this.base), sizedContext(this.words)];
    const { clientWidth: width, clientHeight: height } = this.base;
    const fit = { give: this.give, framed: this.origins ?? this.points };
    const screen = (this.screen = this.points && width ? this.camera.project(this.points, this.solid, width, height, fit) : null);
    this.root.dataset.links = screen ? sets.reduce((sum, set) => sum + set.pairs.length / 2, 0) : 0;
    this.#held.lit = null;
    this.routes = [];
    this.thinning = this.showsEdges ? this.thinning : "";
    const isQuick = isGliding || (isMoving && scene.size > paint.CROWD);
    this.#isRough = Boolean(screen) && isQuick;
    if (!screen) return;
    if (isMoving && scene.size > MOST_SHARP_IN_MOTION) screen.ratio = Math.min(screen.ratio, 1);
    const placed = paint.countPlaced(screen);
    if (this.late && this.landed < 1) {
      this.late.forEach((late, i) => late && (screen.y[i] = this.landed ? screen.y[i] - (1 - this.landed) * height : NaN));
    }
    const roomFor = (points) => Math.sqrt((Math.min(width, height) ** 2 * screen.stretch ** 0.6) / points / 18);
    const [usual, visible] = [Math.max(roomFor(placed), 0.6) * this.camera.zoom ** 0.59, paint.countVisible(screen)];
    // In a crowd dots are smaller than a pixel, and grow as zooming takes some of it out of view.
    const room = placed > paint.CROWD ? Math.min(usual, roomFor(visible)) : usual;
    const radius = (this.radius = Math.min(room ** 0.66 * 1.42, 8) * theme.scale ** 0.7);
    // A method's workings use size to say something else.
    const style = this.painter ? { ...given, sizes: null } : given;
    const radiusOf = radii(scene, style, screen, radius, theme);
    this.#frame = { screen, scene, style, theme, radius, radiusOf, visible, zoom: this.camera.zoom };
    if (screen.box) paint.box(context, screen.box, theme.text);
    if (this.showsEdges) this.#drawEdges(context, placed < scene.size ? paint.placedPairs(screen, scene.edges) : scene.edges, isMoving);
    if (screen.origins) paintTrails(context, this.#frame);
    this.routes = paintPicture(context, words, this.#frame, sets, { inMotion: isQuick, isNamed: !this.painter, hasRegions: this.showsRegions });
  }

  #drawEdges(context, edges, isMoving) {
    const { pairs, isAll } = paint.visiblePairs(this.screen, edges, isMoving ? EDGE_PIXELS_IN_MOTION : EDGE_PIXELS);
    if (isMoving && !isAll) this.#isRough = true;
    else this.thinning = isAll ? "" : `${count(pairs.length / 2)} of ${count(edges.length / 2)} edges drawn`;
    paintEdges(context, this.#frame, pairs);
  }
}
