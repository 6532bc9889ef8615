// One picture. The base canvas holds everything at rest; the overlay holds only what is lit, so hover stays cheap.

import { Camera } from "./camera.js";
import { element, iconButton, sizedContext } from "./dom.js";
import * as paint from "./paint.js";

export const MOST_EDGES = 40000;
const MOST_EDGES_IN_MOTION = 8000;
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
  #stale = true;
  #drawnInMotion = false;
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
    this.caption.textContent = this.caption.title = text;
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
    if (this.#stale || (this.#drawnInMotion && !inMotion)) this.#drawBase(scene, style, links, theme, inMotion);
    this.#stale = false;
    const context = sizedContext(this.overlay);
    this.root.dataset.lit = this.screen ? lit.rows.length : 0;
    this.base.classList.toggle("lv-dim", lit.rows.length > 0 || this.painter !== null);
    if (this.screen) this.painter?.(context, this.screen, this.radius);
    if (this.screen && lit.rows.length) this.#drawLit(context, scene, style, links, lit, theme);
    if (this.lassoPath) paint.lasso(context, this.lassoPath, theme.text);
  }

  #drawBase(scene, style, links, theme, inMotion) {
    const context = sizedContext(this.base);
    const { clientWidth: width, clientHeight: height } = this.base;
    const screen = (this.screen = this.points && width ? this.camera.project(this.points, this.solid, width, height) : null);
    this.root.dataset.links = 0;
    if (!screen) return;
    if (this.late && this.landed < 1) {
      this.late.forEach((late, i) => late && (screen.y[i] = this.landed ? screen.y[i] - (1 - this.landed) * height : NaN));
    }
    const crowding = Math.sqrt(Math.min(width, height) ** 2 / scene.size / 18);
    this.radius = Math.min(Math.max(crowding, 0.6) ** 0.68 * 1.55 * this.camera.zoom ** 0.4, 8.5) * theme.scale ** 0.7;
    if (screen.box) paint.box(context, screen.box, theme.text);
    const edges = scene.edges.subarray(0, 2 * (inMotion ? MOST_EDGES_IN_MOTION : MOST_EDGES));
    this.#drawnInMotion = inMotion && edges.length < scene.edges.length;
    if (this.showsEdges) {
      const alpha = Math.min((3.2 / (edges.length / 2) ** 0.33) * this.camera.zoom ** 0.25, 0.75);
      paint.lines(context, screen, edges, { colour: EDGE_GREY, alpha, width: this.radius >= 4 ? theme.scale : 1 });
      if (scene.directed && edges.length <= 2 * MOST_ARROWS) {
        paint.arrowheads(context, screen, edges, this.radius, { colour: theme.text, alpha: 0.5 });
      }
    }
    // Among few nodes links go beneath them; among thousands they would be buried.
    if (this.radius >= 4) this.#drawLinks(context, links, theme);
    // Links that have colours of their own would be lost among the classes'.
    context.globalAlpha = this.showsLinks && links.some((set) => set.colour) ? 0.22 : 1;
    paint.nodes(context, screen, scene.rows, style, this.radius, theme);
    context.globalAlpha = 1;
    if (this.radius < 4) this.#drawLinks(context, links, theme);
    if (this.showsLinks) this.root.dataset.links = links.reduce((sum, set) => sum + set.pairs.length / 2, 0);
    if (scene.named && !this.painter) paint.names(context, screen, paint.visibleRows(screen, scene.byDegree, MOST_NAMES), scene.names, this.radius, theme);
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
    const few = lit.rows.length <= 30;
    const alpha = Math.min(0.65, 2.2 / (lit.edges.length / 2) ** 0.33);
    paint.lines(context, screen, lit.edges, { colour: theme.text, alpha, width: few ? 1.2 : 1 });
    if (scene.directed && lit.edges.length <= 2 * MOST_ARROWS) {
      paint.arrowheads(context, screen, lit.edges, radius + 2, { colour: theme.text, alpha: 0.7 });
    }
    this.#drawLinks(context, links.map((set) => ({ ...set, pairs: lit.touching(set.pairs) })), theme);
    context.globalAlpha = few ? 1 : 0.55;
    paint.nodes(context, screen, lit.neighbours, style, few ? Math.max(radius, 3.5) : radius, theme);
    context.globalAlpha = 1;
    const size = few ? Math.max(radius + 1.5, 5) : radius + 0.6;
    paint.nodes(context, screen, lit.rows, style, size, theme);
    if (lit.rows.length <= 300) paint.rings(context, screen, lit.rows, size + 0.5, theme.text, few ? 2 : 1);
    const named = scene.named && (scene.size <= MOST_NAMES || few) ? [...lit.rows, ...lit.neighbours] : [];
    paint.names(context, screen, paint.visibleRows(screen, named.slice(0, 40), 40), scene.names, size, theme);
  }
}
