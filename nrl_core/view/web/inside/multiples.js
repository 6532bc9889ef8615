// The small pictures in the Inside tab. They take the big pictures' colours, and a click on a node picks it.

import { Camera } from "../camera.js";
import { element, sizedContext } from "../dom.js";
import * as paint from "../paint.js";
import { nearest } from "../pointer.js";
import { paintSheet } from "./sheet.js";

const MOST_BACKGROUND = 4000;
const MARGIN = 14;

/** Screen places by row, for points that belong to some rows only. */
function placed(rows, points, size, width, height) {
  const triples = Float32Array.from({ length: 3 * rows.length }, (_, at) => (at % 3 === 2 ? 0 : points[at - Math.floor(at / 3)]));
  const screen = new Camera().project(triples, 0, width, height, { margin: MARGIN });
  const [x, y] = [screen.x, screen.y].map((values) => {
    const spread = new Float32Array(size).fill(NaN);
    rows.forEach((row, at) => (spread[row] = values[at]));
    return spread;
  });
  return { ...screen, x, y, near: new Float32Array(size).fill(1) };
}

export class Multiples {
  root = element("div", { className: "lv-multiples" });
  #panels = [];
  #drawn = [];

  constructor(requestFrame, actions) {
    this.actions = actions;
    new ResizeObserver(requestFrame).observe(this.root);
  }

  fill(workings) {
    this.#drawn = [];
    this.#panels = (workings?.panels ?? []).map(({ title, detail, sheet, points, opens, named }) => {
      const panel = { sheet: workings.sheets[sheet] ?? sheet, points, named, opens: opens ?? (workings.sheets[sheet] ? sheet : null) };
      const under = (event) => panel.screen && nearest(panel.screen, [event.offsetX, event.offsetY], 6);
      panel.canvas = element("canvas", {
        role: "img", "aria-label": `${title}, ${detail}`,
        onpointermove: (event) => this.actions.hover(points ? under(event) : null),
        onpointerleave: () => this.actions.hover(null),
        onclick: (event) => (points && under(event) !== null ? this.actions.select([under(event)]) : open()),
      });
      const open = () => panel.opens !== null && this.actions.open(panel.opens);
      const words = [element("b", {}, title), element("span", {}, detail)];
      const heading = panel.opens === null ? element("div", {}, ...words) : element("button", { type: "button", onclick: open }, ...words);
      panel.root = element("figure", {}, heading, panel.canvas);
      return panel;
    });
    this.root.replaceChildren(...this.#panels.map((panel) => panel.root));
  }

  draw(look, drawing, place) {
    this.#panels.forEach((panel) => panel.root.classList.toggle("lv-open", panel.opens === place));
    const state = [look.style, look.theme.text, look.theme.scale, drawing, this.root.clientWidth];
    if (state.every((each, at) => each === this.#drawn[at])) return;
    this.#drawn = state;
    if (this.root.clientWidth) this.#panels.forEach((panel) => this.#paint(panel, look, drawing));
  }

  #paint(panel, look, drawing) {
    const { canvas, sheet, points } = panel;
    const [context, width, height] = [sizedContext(canvas), canvas.clientWidth, canvas.clientHeight];
    const { scene, theme } = look;
    if (!points && !drawing) return;
    panel.screen = points ? placed(sheet.rows, points, scene.size, width, height) : new Camera().project(drawing.points, 0, width, height, { margin: MARGIN });
    const radius = Math.min(Math.max(height / 5 / Math.sqrt(points ? sheet.rows.length : scene.size), 1.1), 5.5);
    if (!points) {
      const edges = scene.edges.subarray(0, 2 * MOST_BACKGROUND);
      paint.lines(context, panel.screen, edges, { colour: theme.text, alpha: Math.min(0.2, 1.6 / edges.length ** 0.39), width: 0.7 });
    }
    paintSheet(context, panel.screen, sheet, { ...look, theme: panel.named ? theme : { ...theme, scale: 0.7 * theme.scale }, radius, named: panel.named });
  }
}
