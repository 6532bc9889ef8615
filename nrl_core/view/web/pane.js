// One picture. The base canvas holds everything at rest; the overlay holds only what is lit, so hover stays cheap.

import { Camera } from "./camera.js";
import { count, element, iconButton, setText, sizedContext } from "./dom.js";
import * as paint from "./paint.js";
import { FEW_ROWS } from "./scene.js";

/** How many pixels of edges a picture may cost. */
const EDGE_PIXELS = 20e6;
const EDGE_PIXELS_IN_MOTION = 1.5e6;
/** A crowd that is drawn again within this time is moving, as in a drag, and is drawn quickly until it rests. */
const REST_MS = 160;
const MOST_SHARP_IN_MOTION = 50000;
const MOST_NAMES = 130;
const MOST_ARROWS = 600;
// A middle grey suits both themes, and however many edges pile up they never drown the nodes.
const EDGE_GREY = "#8d96a3";

export class Pane {
  camera = new Camera();
  points = null;
  screen = null;
  solid = 0;
  radius = 3;
  showsEdges = true;
  showsLinks = true;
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
  #scale = 1;

  constructor(name, title, requestFrame) {
    this.requestFrame = requestFrame;
    this.base = element("canvas", { className: "lv-base", role: "img", "aria-label": title });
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
    this.body = element("div", { className: "lv-body" }, this.base, this.overlay, this.message);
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

  /** Bring a pair into view, and close enough that the link between them can be seen. */
  closeInOn(a, b) {
    if (!this.screen) return;
    const { x, y, width, height } = this.screen;
    const gap = Math.hypot(x[a] - x[b], y[a] - y[b]);
    const isInView = [a, b].every((i) => x[i] > 0 && x[i] < width && y[i] > 0 && y[i] < height);
    if (isInView && (gap > 25 || this.radius >= 4)) return;
    this.camera.pan((width - x[a] - x[b]) / 2, (height - y[a] - y[b]) / 2);
    this.zoomBy(Math.max(Math.min(90 / gap, 12 / this.camera.zoom), 1 / this.camera.zoom));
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

  resetCamera() {
    this.camera.reset();
    this.invalidate();
  }

  paintOver(painter) {
    this.#stale ||= Boolean(painter) !== Boolean(this.painter);
    this.painter = painter;
  }

  show(points, solid) {
    if (points !== this.points || solid !== this.solid) this.#stale = true;
    Object.assign(this, { points, solid });
  }

  invalidate(baseToo = true) {
    this.#stale ||= baseToo;
    this.requestFrame();
  }

  draw(scene, style, links, lit, theme, inMotion) {
    this.#stale ||= theme.scale !== this.#scale;
    this.#scale = theme.scale;
    const isMoving = inMotion || performance.now() < this.#drawnAt + REST_MS;
    const isRedrawn = this.#stale || (this.#isRough && !isMoving);
    if (isRedrawn) this.#drawBase(scene, style, links, theme, isMoving);
    this.#stale = false;
    const context = sizedContext(this.overlay);
    const litRows = lit.held?.rows.length ?? lit.rows.length;
    this.root.dataset.lit = this.screen ? litRows : 0;
    this.base.classList.toggle("lv-dim", litRows > 0 || this.painter !== null);
    if (this.screen) this.painter?.(context, this.screen, this.radius);
    if (this.screen && lit.held) this.#drawHeld(context, scene, style, links, lit.held, theme);
    if (this.screen && lit.rows.length) this.#drawLit(context, scene, style, links, lit, theme);
    if (this.lassoPath) paint.lasso(context, this.lassoPath, theme.text);
    if (isRedrawn) this.#drawnAt = performance.now();
    clearTimeout(this.#restTimer);
    if (this.#isRough) this.#restTimer = setTimeout(this.requestFrame, REST_MS);
  }

  /** A large selection is painted once and then copied. */
  #drawHeld(context, scene, style, links, lit, theme) {
    const { canvas } = this.#held;
    if (this.#held.lit !== lit) {
      Object.assign(canvas, { width: this.overlay.width, height: this.overlay.height });
      canvas.getContext("2d").setTransform(context.getTransform());
      this.#drawLit(canvas.getContext("2d"), scene, style, links, lit, theme);
      this.#held.lit = lit;
    }
    context.drawImage(canvas, 0, 0, this.screen.width, this.screen.height);
  }

  #drawBase(scene, style, links, theme, inMotion) {
    const context = sizedContext(this.base);
    const { clientWidth: width, clientHeight: height } = this.base;
    const screen = (this.screen = this.points && width ? this.camera.project(this.points, this.solid, width, height) : null);
    this.root.dataset.links = 0;
    this.#held.lit = null;
    this.#isRough = false;
    if (!screen) return;
    if (inMotion && scene.size > MOST_SHARP_IN_MOTION && screen.ratio > 1) [screen.ratio, this.#isRough] = [1, true];
    if (this.late && this.landed < 1) {
      this.late.forEach((late, i) => late && (screen.y[i] = this.landed ? screen.y[i] - (1 - this.landed) * height : NaN));
    }
    const roomFor = (points) => Math.sqrt(Math.min(width, height) ** 2 / points / 18);
    const usual = Math.max(roomFor(scene.size), 0.6) * this.camera.zoom ** 0.59;
    // In a crowd dots are smaller than a pixel, and grow as zooming takes some of it out of view.
    const room = scene.size > paint.CROWD ? Math.min(usual, roomFor(paint.countVisible(screen))) : usual;
    this.radius = Math.min(room ** 0.68 * 1.55, 8.5) * theme.scale ** 0.7;
    if (screen.box) paint.box(context, screen.box, theme.text);
    if (this.showsEdges) this.#drawEdges(context, scene, theme, inMotion);
    else this.thinning = "";
    // Among few nodes links go beneath them; among thousands they would be buried.
    if (this.radius >= 4) this.#drawLinks(context, links, theme);
    // Links that have colours of their own would be lost among the classes'.
    context.globalAlpha = this.showsLinks && links.some((set) => set.colour) ? 0.22 : 1;
    paint.nodes(context, screen, scene.rows, style, this.radius, theme);
    context.globalAlpha = 1;
    if (this.radius < 4) this.#drawLinks(context, links, theme);
    if (this.showsLinks) this.root.dataset.links = links.reduce((sum, set) => sum + set.pairs.length / 2, 0);
    const named = (scene.named && !this.painter && paint.visibleRows(screen, scene.rows, MOST_NAMES)) || [];
    paint.names(context, screen, named.sort((a, b) => scene.degree(b) - scene.degree(a)), scene.names, this.radius, theme);
  }

  #drawEdges(context, scene, theme, inMotion) {
    const { pairs, isAll } = paint.visiblePairs(this.screen, scene.edges, inMotion ? EDGE_PIXELS_IN_MOTION : EDGE_PIXELS);
    if (inMotion && !isAll) this.#isRough = true;
    else this.thinning = isAll ? "" : `${count(pairs.length / 2)} of ${count(scene.edges.length / 2)} edges drawn`;
    const alpha = Math.min((3.2 / (pairs.length / 2) ** 0.33) * this.camera.zoom ** 0.25, 0.75);
    paint.lines(context, this.screen, pairs, { colour: EDGE_GREY, alpha, width: this.radius >= 4 ? theme.scale : 1 });
    if (scene.directed && pairs.length <= 2 * MOST_ARROWS) {
      paint.arrowheads(context, this.screen, pairs, this.radius, { colour: theme.text, alpha: 0.5 });
    }
  }

  #drawLinks(context, links, theme) {
    if (!this.showsLinks) return;
    for (const { pairs, colour: given, dashed } of links) {
      const colour = given ?? theme.text;
      const few = pairs.length <= 200;
      const stroke = { colour, width: (few ? 2 : 1.3) * theme.scale, dash: dashed ? [5, 4] : [] };
      paint.lines(context, this.screen, pairs, stroke);
      // Likely links join close nodes, so on a large graph the line alone can be too short to see.
      if (pairs.length <= 100 && this.radius < 4) paint.loops(context, this.screen, pairs, { ...stroke, halo: theme.background });
    }
  }

  #drawLit(context, scene, style, links, lit, theme) {
    const { screen, radius } = this;
    const few = lit.rows.length <= FEW_ROWS;
    const alpha = Math.min(0.65, 2.2 / (lit.edges.length / 2) ** 0.33);
    paint.lines(context, screen, lit.edges, { colour: theme.text, alpha, width: few ? 1.2 : 1 });
    if (scene.directed && lit.edges.length <= 2 * MOST_ARROWS) {
      paint.arrowheads(context, screen, lit.edges, radius + 2, { colour: theme.text, alpha: 0.7 });
    }
    this.#drawLinks(context, links.map((set) => ({ ...set, pairs: lit.touching(set.pairs) })), theme);
    context.globalAlpha = few ? 1 : 0.55;
    paint.nodes(context, screen, lit.neighbours, style, few ? Math.max(radius, Math.min(3.5, 70 / Math.sqrt(lit.neighbours.length))) : radius, theme);
    context.globalAlpha = 1;
    const size = few ? Math.max(radius + 1.5, 5) : radius + Math.min(0.6, 60 / Math.sqrt(lit.rows.length));
    paint.nodes(context, screen, lit.rows, style, size, theme);
    if (lit.rows.length <= 300) paint.rings(context, screen, lit.rows, size + 0.5, theme.text, few ? 2 : 1);
    const named = scene.named && (scene.size <= MOST_NAMES || few) ? [...lit.rows, ...lit.neighbours.slice(0, 40)] : [];
    paint.names(context, screen, paint.visibleRows(screen, named.slice(0, 40), 40), scene.names, size, theme);
  }
}
