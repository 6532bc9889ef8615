// A link's neighbourhood on a layout of its own: its ends left and right, and between them what they share.

import { count, element, setText, shortened, sizedContext } from "./dom.js";
import { Labels } from "./labels.js";
import * as paint from "./paint.js";

const LINE = 23;
const MOST_OTHERS = 7;

const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** Places by row, and the edges to draw. The link itself runs along the top. */
function layOut([a, b], { first, second, shared, paths }, width, height, line) {
  const top = 2.1 * line;
  const room = Math.max(Math.floor((height - top - 0.35 * line) / line), 1);
  const few = paths.slice(0, room);
  const columns = shared.length ? [shared.slice(0, room)] : [0, 1].map((step) => [...new Set(few.map((path) => path[step]))]);
  const middle = top + (line * (Math.max(...columns.map((rows) => rows.length), 3) - 1)) / 2 + 0.5 * line;
  const places = new Map([[a, [0.15 * width, middle]], [b, [0.85 * width, middle]]]);
  columns.forEach((rows, column) => {
    const x = width * (shared.length ? 0.5 : 0.37 + 0.26 * column);
    rows.forEach((row, at) => places.set(row, [x, middle + line * (at - (rows.length - 1) / 2)]));
  });
  const between = columns.flat();
  const edges = shared.length ? between.flatMap((row) => [a, row, row, b]) : few.flatMap(([u, v]) => [a, u, u, v, v, b]);
  const [joining, spokes] = [new Set([...shared, ...between]), []];
  [first, second].forEach((neighbours, side) => {
    const others = neighbours.filter((row) => !joining.has(row)).slice(-MOST_OTHERS);
    others.forEach((row, at) => {
      const turn = 0.3 * (at - (others.length - 1) / 2);
      places.set(row, [places.get([a, b][side])[0] + (side ? 1 : -1) * 0.115 * width * Math.cos(turn), middle + 0.115 * width * Math.sin(turn)]);
      spokes.push([a, b][side], row);
    });
  });
  return { places, between, edges, spokes, bottom: Math.max(2 * middle - top, middle + 2.2 * line) };
}

export class CloseUp {
  #title = element("b");
  #detail = element("span");
  #canvas = element("canvas", { role: "img" });
  root = element("figure", { className: "lv-closeup", hidden: true }, element("figcaption", {}, this.#title, this.#detail), this.#canvas);
  #drawn = [];

  /** `link` is a route, or null. */
  draw(link, pane, { scene, style, theme }) {
    const state = [link, pane, style, theme.text, pane.screen];
    if (state.every((each, at) => each === this.#drawn[at])) return;
    this.#drawn = state;
    this.root.hidden = !link;
    if (!link) return;
    const { ends, number, set } = link;
    const found = scene.between(...ends);
    const evidence = found.shared.length ? counted(found.shared.length, "shared neighbour") : `${counted(found.paths.length, "path")} of three edges`;
    setText(this.#title, Number(number) ? `Link ${number}` : set.label);
    setText(this.#detail, found.shared.length + found.paths.length ? evidence : "no short path joins them");
    this.#canvas.ariaLabel = `${ends.map((row) => scene.names[row]).join(" and ")}: ${this.#detail.textContent}`;
    const colour = (this.#title.style.color = set.colour ?? theme.link);
    pane.body.append(this.root);

    const line = LINE * theme.scale;
    const room = Math.min(pane.body.clientHeight - 2.2 * line, 8.5 * line);
    const { places, between, edges, spokes, bottom } = layOut(ends, found, this.#canvas.clientWidth, room, line);
    this.#canvas.style.height = `${Math.min(bottom + 0.2 * line, room)}px`;
    const context = sizedContext(this.#canvas);
    const axis = (pick) => Object.fromEntries([...places].map(([row, place]) => [row, pick(place)]));
    const screen = { x: axis(([x]) => x), y: axis(([, y]) => y), near: axis(() => 1), width: this.#canvas.clientWidth, height: this.#canvas.clientHeight };
    const radiusOf = (row) => theme.scale * (ends.includes(row) ? 8 : between.includes(row) ? 4.5 : 3);
    paint.lines(context, screen, spokes, { colour: theme.text, alpha: 0.2 });
    paint.lines(context, screen, edges, { colour: theme.text, alpha: 0.4, width: 1.2 });
    const [[left, y], [right]] = ends.map((row) => places.get(row));
    const crest = (0.5 * line - y / 4) / 0.75;
    context.beginPath();
    context.moveTo(left, y);
    context.bezierCurveTo(left + 0.5 * line, crest, right - 0.5 * line, crest, right, y);
    Object.assign(context, { strokeStyle: colour, lineWidth: 2 * theme.scale }).stroke();
    paint.nodes(context, screen, [...places.keys()], style, radiusOf, theme);
    paint.rings(context, screen, ends, (row) => radiusOf(row) + 2, colour, 2, style);

    const labels = new Labels(context, screen, [], radiusOf, theme);
    const centred = (row, down, weight, most) => {
      const text = shortened(scene.names[row], most);
      const width = labels.measure(text, weight, weight > 400 ? 12 : 10.5);
      labels.write(text, [Math.min(Math.max(screen.x[row] - width / 2, 4), screen.width - width - 4), screen.y[row] + down, width, 0]);
    };
    for (const row of between) centred(row, -0.46 * line, 400, found.shared.length ? 24 : 15);
    for (const row of ends) centred(row, 1.75 * line, 700, 20);
    // The corner that is farthest from the link's ends.
    const [across, down] = [pane.screen.x, pane.screen.y].map((values) => (values[ends[0]] + values[ends[1]]) / 2);
    this.root.dataset.corner = `${down > pane.screen.height / 2 ? "top" : "bottom"} ${across > pane.screen.width / 2 ? "left" : "right"}`;
  }
}
