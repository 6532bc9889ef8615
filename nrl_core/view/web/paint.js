// Canvas strokes for nodes and edges. `screen` is what Camera.project returns.

import { colourOf } from "./colour.js";
import * as raster from "./raster.js";

const TAU = 2 * Math.PI;
const TINY_RADIUS = 1.2;
// Colours take turns in batches, so that no class ends up on top of all the others.
const BATCHES = 12;
// One long translucent path is far slower to fill than several short ones.
const EDGES_PER_PATH = 64;
/** More marks than this are a crowd, which is drawn pixel by pixel. */
export const CROWD = 6000;
/** What starting a line costs, in pixels drawn. */
const PIXELS_PER_LINE = 12;
const SHAPES = [
  null,
  [[-1.3, 0], [0, -1.3], [1.3, 0], [0, 1.3]],
  [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
  [[0, -1.35], [1.25, 0.85], [-1.25, 0.85]],
];

export const isVisible = (screen, i) =>
  screen.x[i] > -12 && screen.y[i] > -12 && screen.x[i] < screen.width + 12 && screen.y[i] < screen.height + 12;

/** A disc, or a diamond for the second ten classes; on the second side of a two-mode graph, a square or a triangle. */
const shapeOf = (style, i) => SHAPES[Number(style.marks[style.codes[i]].diamond) + 2 * (style.sides?.[i] ?? 0)];

/** A radius is a number, or a function of the row. */
const radiusAt = (radius, screen, i) => (typeof radius === "number" ? radius * screen.near[i] ** 2 : radius(i));

function trace(context, x, y, radius, corners) {
  if (corners) {
    context.moveTo(x + radius * corners[0][0], y + radius * corners[0][1]);
    for (const [across, down] of corners) context.lineTo(x + radius * across, y + radius * down);
    context.closePath();
  } else if (radius < TINY_RADIUS) {
    context.rect(x - 0.9 * radius, y - 0.9 * radius, 1.8 * radius, 1.8 * radius);
  } else {
    context.moveTo(x + radius, y);
    context.arc(x, y, radius, 0, TAU);
  }
}

/** Later rows lie on top. Each has a thin rim, so that a heap of them shows how many it holds. `isQuick` shares rims. */
export function nodes(context, screen, rows, style, radius, theme, isQuick = false) {
  const ordered = visibleRows(screen, rows, CROWD);
  if (!ordered) return raster.dots(context, screen, rows, style, radiusAt(radius, screen, rows[rows.length >> 1]), theme);
  const { codes, marks, hollow } = style;
  if (screen.box) ordered.sort((a, b) => screen.near[a] - screen.near[b]);
  else if (marks.some((mark) => mark.faint && mark.rows)) ordered.sort((a, b) => marks[codes[b]].faint - marks[codes[a]].faint);
  const batch = isQuick && ordered.length > 1000 ? Math.min(Math.ceil(ordered.length / BATCHES), 400) : 1;
  for (let start = 0; start < ordered.length; start += batch) {
    const groups = new Map();
    for (let at = start; at < Math.min(start + batch, ordered.length); at++) {
      const i = ordered[at];
      const group = 2 * codes[i] + (hollow?.[i] ?? 0);
      if (!groups.has(group)) groups.set(group, []);
      groups.get(group).push(i);
    }
    for (const [group, members] of groups) {
      const [colour, isHollow] = [colourOf(marks[group >> 1], theme), group & 1];
      const size = radiusAt(radius, screen, members[0]);
      context.beginPath();
      for (const i of members) trace(context, screen.x[i], screen.y[i], radiusAt(radius, screen, i), shapeOf(style, i));
      context.fillStyle = isHollow ? theme.background : colour;
      context.strokeStyle = isHollow ? colour : theme.background;
      context.lineWidth = isHollow ? Math.min(1.8, size / 2) : Math.min(0.45 * size, 2);
      if (!isHollow && batch === 1) context.stroke();
      context.fill();
      if (isHollow) context.stroke();
    }
  }
}

/** `pairs` is flat: u, v, u, v, … */
export function lines(context, screen, pairs, { colour, width = 1, alpha = 1, dash = [] }) {
  if (pairs.length > 2 * CROWD) return raster.threads(context, screen, pairs, colour, alpha);
  const { x, y } = screen;
  context.save();
  Object.assign(context, { strokeStyle: colour, lineWidth: width, globalAlpha: alpha });
  context.setLineDash(dash);
  for (let start = 0; start < pairs.length; start += 2 * EDGES_PER_PATH) {
    context.beginPath();
    for (let at = start; at < Math.min(start + 2 * EDGES_PER_PATH, pairs.length); at += 2) {
      if (Number.isNaN(y[pairs[at]] + y[pairs[at + 1]])) continue;
      context.moveTo(x[pairs[at]], y[pairs[at]]);
      context.lineTo(x[pairs[at + 1]], y[pairs[at + 1]]);
    }
    context.stroke();
  }
  context.restore();
}

export function arrowheads(context, screen, pairs, radius, { colour, alpha }) {
  context.save();
  Object.assign(context, { fillStyle: colour, globalAlpha: alpha });
  context.beginPath();
  for (let at = 0; at < pairs.length; at += 2) {
    const [from, to] = [pairs[at], pairs[at + 1]];
    if (Number.isNaN(screen.y[from] + screen.y[to])) continue;
    const angle = Math.atan2(screen.y[from] - screen.y[to], screen.x[from] - screen.x[to]);
    const spot = (reach, turn) => [screen.x[to] + reach * Math.cos(angle + turn), screen.y[to] + reach * Math.sin(angle + turn)];
    const tip = radiusAt(radius, screen, to) + 1;
    context.moveTo(...spot(tip, 0));
    context.lineTo(...spot(tip + 7, 2.8 / (tip + 7)));
    context.lineTo(...spot(tip + 7, -2.8 / (tip + 7)));
  }
  context.fill();
  context.restore();
}

export function rings(context, screen, rows, radius, colour, width = 1.5, style = null) {
  context.beginPath();
  for (const i of rows) trace(context, screen.x[i], screen.y[i], radiusAt(radius, screen, i), style && shapeOf(style, i));
  Object.assign(context, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  context.stroke();
}

export function countPlaced({ y }) {
  let found = 0;
  for (let i = 0; i < y.length; i++) if (!Number.isNaN(y[i])) found++;
  return found;
}

export function countVisible(screen) {
  let found = 0;
  for (let i = 0; i < screen.x.length; i++) if (isVisible(screen, i)) found++;
  return found;
}

/** The rows in view, or null if they are more than `most`. */
export function visibleRows(screen, rows, most) {
  const found = [];
  for (let at = 0; at < rows.length; at++) if (isVisible(screen, rows[at]) && found.push(rows[at]) > most) return null;
  return found;
}

/** The first so many of the wanted rows that are in view. */
export function firstVisible(screen, rows, most, isWanted = () => true) {
  const found = [];
  for (let at = 0; at < rows.length && found.length < most; at++) if (isVisible(screen, rows[at]) && isWanted(rows[at])) found.push(rows[at]);
  return found;
}

/** The pairs whose ends both have a place. */
export const placedPairs = ({ y }, pairs) => pairs.filter((row, at) => !Number.isNaN(y[row] + y[pairs[at ^ 1]]));

/** The first of the pairs with an end in view that so many pixels can draw, and whether those are all of them. */
export function visiblePairs(screen, pairs, pixels) {
  const { x, y, width } = screen;
  const found = new Int32Array(Math.min(pairs.length, 2 * Math.ceil(pixels / PIXELS_PER_LINE)));
  let [size, at] = [0, 0];
  for (; at < pairs.length && pixels > 0; at += 2) {
    const from = pairs[at];
    const to = pairs[at + 1];
    if (!isVisible(screen, from) && !isVisible(screen, to)) continue;
    pixels -= PIXELS_PER_LINE + screen.ratio * Math.min(Math.max(Math.abs(x[from] - x[to]), Math.abs(y[from] - y[to])), width);
    found[size++] = from;
    found[size++] = to;
  }
  return { pairs: found.subarray(0, size), isAll: at >= pairs.length };
}

export function box(context, corners, colour) {
  const pairs = [...corners.x].flatMap((_, from) => [1, 2, 4].flatMap((bit) => (from & bit ? [] : [from, from | bit])));
  lines(context, corners, pairs, { colour, alpha: 0.15 });
}

export function lasso(context, path, colour) {
  context.save();
  context.beginPath();
  path.forEach((point) => context.lineTo(...point));
  context.closePath();
  Object.assign(context, { fillStyle: colour, strokeStyle: colour, lineWidth: 1.5 });
  context.setLineDash([5, 4]);
  context.stroke();
  context.globalAlpha = 0.08;
  context.fill();
  context.restore();
}
