// Numbered links. Each is a curve that goes round other nodes and carries its number from the table. Where its ends are
// too close, or too small, to be named, both lead to a plate that names them.

import { shortened } from "./dom.js";
import { boxAround, cheapest } from "./labels.js";
import * as paint from "./paint.js";

const SHORTEST_AMONG_MANY = 66;
/** Numbers stand on squares, so that they are not taken for nodes. */
const ROUNDING = 3.5;
const BENDS = [0.12, 0.2, 0.06, 0.3, 0.42, 0.56, 0.75, 1, 1.4].flatMap((bend) => [bend, -bend]);
/** Among many nodes no way is clear, and the link lies on top of them, so it need not go far round. */
const WIDEST_DETOUR = 40;
const LEANS = [0.5, 0.25, 0.75];
const BADGE_PLACES = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74];
const PIN_TURNS = Array.from({ length: 16 }, (_, turn) => (turn * Math.PI) / 8);
const PIN_REACHES = [16, 28, 44, 66, 96];

const along = ([a, control, b], t) => [0, 1].map((axis) => (1 - t) ** 2 * a[axis] + 2 * t * (1 - t) * control[axis] + t ** 2 * b[axis]);
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function sampled(curve) {
  const steps = Math.min(Math.ceil((apart(curve[0], curve[1]) + apart(curve[1], curve[2])) / 3), 200);
  return Array.from({ length: steps + 1 }, (_, step) => along(curve, step / (steps || 1)));
}

/** How much of a curve touches third nodes or words, in samples. */
function obstruction(curve, clear, labels) {
  let cost = 0;
  for (const point of sampled(curve)) {
    const [x, y] = point;
    if (apart(point, curve[0]) < clear[0] || apart(point, curve[2]) < clear[1]) continue;
    cost += 3 * labels.inkAt(x, y) + (labels.inkAt(x - 2, y) + labels.inkAt(x + 2, y) + labels.inkAt(x, y - 2) + labels.inkAt(x, y + 2)) / 2;
    if (x < 0 || y < 0 || x > labels.screen.width || y > labels.screen.height) cost += 0.3;
    else if (labels.taken.some(([left, top, width, height]) => x > left && x < left + width && y > top && y < top + height)) cost += 1;
  }
  return cost;
}

function curved([a, b], clear, [width, height], labels, isRoomy) {
  const [dx, dy] = [b[0] - a[0], b[1] - a[1]];
  const bends = BENDS.filter((bend) => Math.abs(bend) <= BENDS[0] || Math.abs(bend) * Math.hypot(dx, dy) <= WIDEST_DETOUR * (isRoomy ? 2 : 1));
  const control = (lean, bend) => [a[0] + lean * dx - 2 * bend * dy, a[1] + lean * dy + 2 * bend * dx];
  const options = LEANS.flatMap((lean) => bends.map((bend) => ({ lean, bend, curve: [a, control(lean, bend), b] })));
  const best = cheapest(options, (option) => {
    const { lean, bend, curve } = option;
    const boxes = BADGE_PLACES.map((t) => boxAround(along(curve, t), width, height));
    option.box = cheapest(boxes, (box, at) => labels.cost(box) + at / 100);
    const badge = option.box ? 30 * labels.cost(option.box) : 60;
    // A short link must bend far enough for its number to leave some of it showing.
    const hidden = Math.max(2.2 * width + clear[0] + clear[1] - 8 - Math.hypot(dx, dy) * Math.hypot(1, 2.2 * bend), 0);
    return obstruction(curve, clear, labels) + badge + hidden / 2 + 10 * Math.abs(Math.abs(bend) - BENDS[0]) + 3 * Math.abs(lean - 0.5);
  });
  return { curves: [best.curve], box: best.box ?? boxAround(along(best.curve, 0.5), width, height) };
}

function pinned([a, b], clear, [width, height], labels) {
  const middle = along([a, a, b], Math.SQRT1_2);
  const options = PIN_REACHES.flatMap((reach) =>
    PIN_TURNS.map((turn) => {
      const [across, down, far] = [Math.cos(turn), Math.sin(turn), reach + Math.max(...clear)];
      const head = [middle[0] + far * across, middle[1] + far * down];
      // The number is at the end of the plate that is nearer to the link.
      const isFlipped = across < -0.01;
      return { reach, head, isFlipped, box: [isFlipped ? head[0] + height / 2 - width : head[0] - height / 2, head[1] - height / 2, width, height] };
    }),
  );
  const legs = ({ head }) => [a, b].map((end) => [end, along([end, end, head], Math.SQRT1_2), head]);
  const best = cheapest(options, (option) => {
    const cost = labels.cost(option.box);
    if (cost === Infinity) return cost;
    return 60 * cost + option.reach / 4 + legs(option).reduce((sum, leg, end) => sum + obstruction(leg, [clear[end], 0], labels) / 4, 0);
  });
  return best && { curves: legs(best), box: best.box, isFlipped: best.isFlipped };
}

/** Where each numbered link in view runs. `isRoomy` says that nodes have room for names, and `endRadius` is the radius of an end's mark. */
export function route(sets, labels, names, isRoomy, endRadius) {
  const { screen } = labels;
  const numbered = sets.filter((set) => set.numbers);
  const links = numbered.flatMap((set) => set.numbers.map((number, at) => ({ set, number: String(number), ends: [set.pairs[2 * at], set.pairs[2 * at + 1]] })));
  const shown = links.filter(({ ends }) => ends.some((row) => paint.isVisible(screen, row)) && !Number.isNaN(screen.y[ends[0]] + screen.y[ends[1]]));
  const before = labels.taken.length;
  for (const row of new Set(shown.flatMap(({ ends }) => ends))) labels.keepClear(row, endRadius(row) - labels.radiusOf(row));
  const reserved = labels.taken.length - before;
  const routes = shown.map((link) => {
    const points = link.ends.map((row) => [screen.x[row], screen.y[row]]);
    const clear = link.ends.map((row) => endRadius(row) + 4);
    const height = labels.height + 1;
    const badge = Math.max(labels.measure(link.number, 700, 10.5) + 5, height);
    const isTight = apart(...points) < (isRoomy ? clear[0] + clear[1] + 2 : SHORTEST_AMONG_MANY);
    const text = isTight ? link.ends.filter((row) => row !== link.set.about).map((row) => shortened(names[row], 14)).join(" – ") : "";
    const width = badge + (text ? labels.measure(text, 600, 11) + 9 : 0);
    const way = isTight && pinned(points, clear, [width, height], labels);
    const found = way ? { ...way, text } : { ...curved(points, clear, [badge, height], labels, isRoomy), text: "" };
    labels.taken.push([found.box[0] - 1, found.box[1] - 1, found.box[2] + 2, found.box[3] + 2]);
    return { ...link, ...found, badge, isTight, points: found.curves.flatMap(sampled) };
  });
  labels.taken.splice(before, reserved);
  for (const { points } of routes) for (const shift of [-1, 1]) labels.addInk(points.map(([x, y]) => [x + shift, y + shift]));
  return routes;
}

export function strokeRoutes(context, routes, theme) {
  context.lineCap = "round";
  for (const { curves, set, text } of routes) {
    const path = new Path2D();
    for (const [from, control, to] of curves) {
      path.moveTo(...from);
      path.quadraticCurveTo(...control, ...to);
    }
    const width = (text ? 1.4 : 2) * theme.scale;
    Object.assign(context, { strokeStyle: theme.background, lineWidth: width + 2.5 }).stroke(path);
    Object.assign(context, { strokeStyle: set.colour ?? theme.link, lineWidth: width }).stroke(path);
  }
  context.lineCap = "butt";
}

export function writeNumbers(labels, routes) {
  const { theme } = labels;
  for (const { box, badge, number, text, isFlipped, set } of routes) {
    const [colour, [x, y, width, height]] = [set.colour ?? theme.link, box];
    const left = isFlipped ? x + width - badge : x;
    if (text) {
      labels.plate(box, theme.background, colour, ROUNDING);
      labels.measure(text, 600, 11);
      labels.write(text, [isFlipped ? x + 6 : x + badge + 3, y, width, height], theme.text, 0);
    }
    labels.plate([left, y, badge, height], colour, text ? colour : null, ROUNDING);
    labels.write(number, [left + (badge - labels.measure(number, 700, 10.5)) / 2, y, badge, height], theme.background, 0);
  }
}

/** The link whose plate holds the point, or whose line passes within reach. */
export function linkAt(routes, point, reach) {
  const [x, y] = point;
  const onPlate = routes.findLast(({ box: [left, top, width, height] }) => x >= left && x <= left + width && y >= top && y <= top + height);
  const distanceTo = ({ points }) => Math.min(...points.map((each) => apart(each, point)));
  return onPlate ?? (reach ? cheapest(routes, (each) => (distanceTo(each) < reach ? distanceTo(each) : Infinity)) : null);
}
