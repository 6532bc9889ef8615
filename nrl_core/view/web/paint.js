// Canvas strokes for nodes, edges, links and names. `screen` is what Camera.project returns.

import * as raster from "./raster.js";

const TAU = 2 * Math.PI;
const TINY_RADIUS = 1.6;
// Colours take turns in batches, so that no class ends up on top of all the others.
const BATCHES = 12;
// One long translucent path is far slower to fill than several short ones.
const EDGES_PER_PATH = 64;
/** More marks than this are a crowd, which is drawn pixel by pixel. */
export const CROWD = 6000;
/** What starting a line costs, in pixels drawn. */
const PIXELS_PER_LINE = 12;
const MOST_LOOPS_AT_A_SPOT = 3;
const SHORTEST_LINK = 14;
const LOOP_REACH = 42;

const isVisible = (screen, i) =>
  screen.x[i] > -12 && screen.y[i] > -12 && screen.x[i] < screen.width + 12 && screen.y[i] < screen.height + 12;

function trace(context, x, y, radius, diamond) {
  if (radius < TINY_RADIUS) {
    context.rect(x - radius, y - radius, 2 * radius, 2 * radius);
  } else if (diamond) {
    const reach = radius * 1.3;
    context.moveTo(x - reach, y);
    context.lineTo(x, y - reach);
    context.lineTo(x + reach, y);
    context.lineTo(x, y + reach);
    context.closePath();
  } else {
    context.moveTo(x + radius, y);
    context.arc(x, y, radius, 0, TAU);
  }
}

export function nodes(context, screen, rows, style, radius, theme) {
  const ordered = visibleRows(screen, rows, CROWD);
  if (!ordered) return raster.dots(context, screen, rows, style, radius);
  if (screen.box !== null) ordered.sort((a, b) => screen.near[a] - screen.near[b]);
  const batch = radius >= 4 && ordered.length < 1000 ? 1 : Math.min(Math.ceil(ordered.length / BATCHES), 400);
  for (let start = 0; start < ordered.length; start += batch) {
    const groups = new Map();
    for (let at = start; at < Math.min(start + batch, ordered.length); at++) {
      const i = ordered[at];
      const group = 2 * style.codes[i] + (style.hollow?.[i] ?? 0);
      if (!groups.has(group)) groups.set(group, []);
      groups.get(group).push(i);
    }
    for (const [group, members] of groups) {
      const { colour, diamond } = style.marks[group >> 1];
      const hollow = group & 1;
      context.beginPath();
      for (const i of members) trace(context, screen.x[i], screen.y[i], radius * screen.near[i] ** 2, diamond);
      context.fillStyle = hollow ? theme.background : colour;
      context.fill();
      if (!hollow && radius < 3) continue;
      context.strokeStyle = hollow ? colour : theme.background;
      context.lineWidth = hollow ? Math.min(1.8, radius / 2) : 0.9;
      context.stroke();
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
      context.moveTo(x[pairs[at]], y[pairs[at]]);
      context.lineTo(x[pairs[at + 1]], y[pairs[at + 1]]);
    }
    context.stroke();
  }
  context.restore();
}

/** Pairs too close for a line to show get a loop that leaves one end and comes back to the other. */
export function loops(context, screen, pairs, { colour, width, dash, halo }) {
  const { x, y } = screen;
  const [path, looped] = [new Path2D(), []];
  for (let at = 0; at < pairs.length; at += 2) {
    const [a, b] = [pairs[at], pairs[at + 1]];
    if (!(Math.hypot(x[a] - x[b], y[a] - y[b]) < SHORTEST_LINK)) continue;
    const isBeside = (other) => Math.hypot(x[a] - x[other], y[a] - y[other]) < SHORTEST_LINK;
    if (looped.filter(isBeside).length >= MOST_LOOPS_AT_A_SPOT) continue;
    looped.push(a);
    // Each turns another way, so that the links of one crowd do not hide each other.
    const handle = (i, turn) => [x[i] + LOOP_REACH * Math.cos(1.2 * at + turn), y[i] + LOOP_REACH * Math.sin(1.2 * at + turn)];
    path.moveTo(x[a], y[a]);
    path.bezierCurveTo(...handle(a, -0.55), ...handle(b, 0.55), x[b], y[b]);
  }
  context.save();
  Object.assign(context, { strokeStyle: halo, lineWidth: width + 2 }).stroke(path);
  context.setLineDash(dash);
  Object.assign(context, { strokeStyle: colour, lineWidth: width }).stroke(path);
  context.restore();
}

export function arrowheads(context, screen, pairs, radius, { colour, alpha }) {
  context.save();
  Object.assign(context, { fillStyle: colour, globalAlpha: alpha });
  context.beginPath();
  for (let at = 0; at < pairs.length; at += 2) {
    const [from, to] = [pairs[at], pairs[at + 1]];
    const angle = Math.atan2(screen.y[from] - screen.y[to], screen.x[from] - screen.x[to]);
    const spot = (reach, turn) => [screen.x[to] + reach * Math.cos(angle + turn), screen.y[to] + reach * Math.sin(angle + turn)];
    context.moveTo(...spot(radius, 0));
    context.lineTo(...spot(radius + 7, 0.22));
    context.lineTo(...spot(radius + 7, -0.22));
  }
  context.fill();
  context.restore();
}

export function rings(context, screen, rows, radius, colour, width = 1.5) {
  context.beginPath();
  for (const i of rows) trace(context, screen.x[i], screen.y[i], radius * screen.near[i] ** 2, false);
  Object.assign(context, { strokeStyle: colour, lineWidth: width });
  context.stroke();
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

/** The first of the pairs with an end in view that so many pixels can draw, and whether those are all of them. */
export function visiblePairs(screen, pairs, pixels) {
  if (pairs.length <= 2 * CROWD) return { pairs, isAll: true };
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

export const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/** Names beside their nodes. Earlier rows get first pick; a name with no free spot is left out. Left of `middle`, names go left. */
export function names(context, screen, rows, texts, radius, theme, middle = -Infinity) {
  const height = 12 * theme.scale;
  context.font = `${height}px ${theme.font}`;
  Object.assign(context, { textBaseline: "top", lineJoin: "round", lineWidth: 3 });
  Object.assign(context, { fillStyle: theme.text, strokeStyle: theme.background });
  const taken = rows.map((i) => [screen.x[i] - radius + 1, screen.y[i] - radius + 1, 2 * radius - 2, 2 * radius - 2]);
  const isFree = ([x, y, w, h]) =>
    x > 0 && y > 0 && x + w < screen.width && y + h < screen.height &&
    taken.every(([tx, ty, tw, th]) => x > tx + tw || tx > x + w || y > ty + th || ty > y + h);
  for (const i of rows) {
    const text = shortened(texts[i], 24);
    const [x, y, width, gap] = [screen.x[i], screen.y[i], context.measureText(text).width, radius + 3];
    const spots = [[x + gap, y - height / 2], [x - gap - width, y - height / 2], [x - width / 2, y - gap - height], [x - width / 2, y + gap]];
    if (x < middle - 1) spots.unshift(spots[1]);
    const box = spots.map((spot) => [...spot, width, height]).find(isFree);
    if (!box) continue;
    taken.push(box);
    context.strokeText(text, box[0], box[1]);
    context.fillText(text, box[0], box[1]);
  }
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
