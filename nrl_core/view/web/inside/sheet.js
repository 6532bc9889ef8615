// Paints one sheet of a method's workings: strokes, nodes or heat, walkers and labels.

import { shortened } from "../dom.js";
import { Labels } from "../labels.js";
import * as paint from "../paint.js";

const TAU = 2 * Math.PI;
const MOST_NAMED = 20;
const MOST_ARROWS = 60;
const heatColour = (heat) => `hsl(${46 - 50 * heat} ${95 - 12 * heat}% ${62 - 16 * heat}%)`;

function strokes(context, screen, { pairs, weights, width, colour, alpha, dashed, arrows, half }, radius, theme) {
  const { x, y } = screen;
  context.save();
  Object.assign(context, { strokeStyle: colour ?? theme.text, fillStyle: colour ?? theme.text, globalAlpha: alpha });
  context.setLineDash(dashed ? [6, 4] : []);
  for (let at = 0; at < pairs.length / 2; at++) {
    const [from, to] = [pairs[2 * at], pairs[2 * at + 1]];
    const thickness = (context.lineWidth = Math.max(width * (weights?.[at] ?? 1) * theme.scale, 0.2));
    context.beginPath();
    if (from === to) {
      context.arc(x[from], y[from] - radius - 4 - thickness / 2, 4 + thickness / 2 + radius / 3, 0, TAU);
      context.stroke();
      continue;
    }
    const [dx, dy] = [x[to] - x[from], y[to] - y[from]];
    const length = Math.hypot(dx, dy) || 1;
    const head = arrows && pairs.length <= 2 * MOST_ARROWS && length > radius + 20 ? 6 + thickness : 0;
    const spot = (along, aside = 0) => [x[from] + (dx * along - dy * aside) / length, y[from] + (dy * along + dx * aside) / length];
    const end = half ? length / 2 : length - (head && head + radius);
    context.moveTo(x[from], y[from]);
    context.lineTo(...spot(end));
    context.stroke();
    if (!head) continue;
    context.beginPath();
    [spot(end + head), spot(end, 0.6 * head), spot(end, -0.6 * head)].forEach((corner) => context.lineTo(...corner));
    context.fill();
  }
  context.restore();
}

function disc(context, x, y, radius, colour, theme) {
  context.beginPath();
  context.arc(x, y, radius, 0, TAU);
  Object.assign(context, { fillStyle: colour, strokeStyle: theme.background, lineWidth: 0.8 });
  context.fill();
  if (radius >= 3) context.stroke();
}

/** `look` holds the scene, the style, the theme, a node's radius, the node in question and whether to name nodes. */
export function paintSheet(context, screen, sheet, { scene, style, theme, radius, node, named }) {
  const { rows, heat, labels } = sheet;
  const size = rows.length <= 60 && named ? Math.max(radius, 4 * theme.scale) : radius;
  const sizeAt = (at) => (heat ? Math.max(size, named ? 3 : 1.8) * (0.4 + 1.05 * Math.sqrt(heat[at])) : size);
  for (const each of sheet.strokes) strokes(context, screen, each, size, theme);
  if (!heat) paint.nodes(context, screen, rows, style, size, theme);
  else for (let at = rows.length - 1; at >= 0; at--) disc(context, screen.x[rows[at]], screen.y[rows[at]], sizeAt(at), heatColour(heat[at]), theme);
  const ringed = sheet.ringed ?? node;
  const ring = Math.max(rows.includes(ringed) ? sizeAt(rows.indexOf(ringed)) : size, 4);
  if (!heat && (sheet.strokes.length || rows.includes(ringed))) paint.nodes(context, screen, [ringed], style, ring, theme);
  paint.rings(context, screen, [ringed], ring + 2, theme.text, 2);
  if (!named) return;
  const texts = Object.fromEntries([...rows.subarray(0, MOST_NAMED), ringed].map((row) => [row, scene.names[row]]));
  labels.forEach((label, at) => (texts[rows[at]] = `${shortened(scene.names[rows[at]], 13 - Math.max(label.length - 8, 0))}: ${label}`));
  const wanted = labels.length ? rows.subarray(0, labels.length) : rows.length <= MOST_NAMED ? rows : rows.subarray(0, heat && radius >= 4 ? 8 : 0);
  const shown = [...new Set([ringed, ...wanted])];
  const names = new Labels(context, screen, shown, (row) => (row === ringed ? ring : size) + 2, theme);
  for (const row of shown) names.name(row, texts[row], { isNeeded: row === ringed || labels.length > 0, awayFrom: screen.x[ringed] });
}

/** `walks` has a row for each place. Walkers sit slightly apart, so that several on one node can be told. */
export function paintWalkers(context, screen, walks, places, position, theme) {
  const walkers = walks.length / places;
  const [place, share] = [Math.floor(position), position % 1];
  for (let walker = 0; walker < walkers; walker++) {
    const from = walks[place * walkers + walker];
    if (from < 0) continue;
    const next = walks[(place + 1) * walkers + walker];
    const to = next >= 0 ? next : from;
    const [x, y] = [screen.x, screen.y].map((axis) => axis[from] + (axis[to] - axis[from]) * share);
    const [turn, reach] = [walker * 2.4, 1.5 * Math.sqrt(walker) * theme.scale];
    disc(context, x + reach * Math.cos(turn), y + reach * Math.sin(turn), 3.4 * theme.scale, theme.text, theme);
  }
}
