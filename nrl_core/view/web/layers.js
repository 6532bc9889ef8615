// What a pane paints, from the bottom up: the picture at rest, its names, and whatever is lit.

import { colourOf } from "./colour.js";
import { centres, contours } from "./density.js";
import { Labels } from "./labels.js";
import { route, strokeRoutes, writeNumbers } from "./links.js";
import * as paint from "./paint.js";
import { dots } from "./raster.js";
import { FEW_ROWS } from "./scene.js";
import { ranked } from "./sizes.js";

// A middle grey suits both themes, and however many edges pile up they never drown the nodes.
const EDGE_GREY = "#8d96a3";
const MOST_ARROWS = 600;
const ROOMY_RADIUS = 4;
/** With so few nodes in view, each is named where there is room. Of more, only the largest are. */
const MOST_NAMES = 130;
const PIXELS_PER_HUB = 26000;
/** A crowd's largest nodes are drawn as shapes on top of it. */
const MOST_HUBS = 250;
/** While a larger crowd moves, a sample of it stands for the whole. */
const MOST_DOTS_IN_MOTION = 200000;
const MOST_RINGED = 12;
const MOST_TAGGED = 3;
const MOST_TRAILS = 300;

const endsOf = (routes) => [...new Set(routes.flatMap(({ ends }) => ends))];
const endRadiusIn = ({ radiusOf, theme }) => (row) => Math.max(radiusOf(row), 3.2 * theme.scale);

export function paintEdges(context, { screen, scene, radius, radiusOf, theme, zoom }, pairs) {
  const alpha = Math.min((3.4 / (pairs.length / 2) ** 0.33) * zoom ** 0.25, 0.55);
  paint.lines(context, screen, pairs, { colour: EDGE_GREY, alpha, width: radius >= ROOMY_RADIUS ? theme.scale : 0.8 });
  if (scene.directed && pairs.length <= 2 * MOST_ARROWS) paint.arrowheads(context, screen, pairs, radiusOf, { colour: theme.text, alpha: 0.5 });
}

/** A thread from where each point was, for those that have moved furthest. */
export function paintTrails(context, { screen, scene, style, radiusOf, theme }) {
  const { x, y, origins } = screen;
  const moved = (row) => Math.hypot(x[row] - origins.x[row], y[row] - origins.y[row]);
  for (const row of scene.rows.filter((each) => moved(each) > 2).sort((a, b) => moved(b) - moved(a)).subarray(0, MOST_TRAILS)) {
    const colour = colourOf(style.marks[style.codes[row]], theme);
    paint.rings(context, origins, [row], Math.max(0.7 * radiusOf(row), 2.2), colour, 1.2);
    context.beginPath();
    context.moveTo(origins.x[row], origins.y[row]);
    context.lineTo(x[row], y[row]);
    context.stroke();
  }
}

/** Links without numbers, which may be thousands. */
function paintPlainLinks(context, { screen, radius, theme }, sets, touches = null) {
  for (const set of sets.filter(({ numbers }) => !numbers)) {
    const pairs = touches ? set.pairs.filter((row, at) => touches(row, set.pairs[at ^ 1])) : set.pairs;
    const colour = set.colour ?? theme.link;
    paint.lines(context, screen, pairs, { colour, width: (set.label && pairs.length <= 200 ? 2 : 1.2) * theme.scale, dash: set.dashed ? [5, 4] : [] });
    // Likely links join close nodes, so on a large graph the line alone can be too short to see.
    if (radius < ROOMY_RADIUS && pairs.length <= 2000) paint.rings(context, screen, paint.firstVisible(screen, pairs, Infinity), 1.2, colour, 1.6);
  }
}

function paintEnds(context, frame, routes) {
  const { screen, style, theme } = frame;
  const endRadius = endRadiusIn(frame);
  for (const { ends, set } of routes.toReversed()) {
    paint.nodes(context, screen, ends, style, endRadius, theme);
    paint.rings(context, screen, ends, (row) => endRadius(row) + 1.5 * theme.scale, set.colour ?? theme.link, 1.6 * theme.scale, style);
  }
}

/** Names the ends of links, unless a plate does. */
function nameEnds(labels, routes, names) {
  for (const row of endsOf(routes.filter(({ text }) => !text))) labels.name(row, names[row], { isNeeded: true, weight: 700, gap: 5 });
  for (const row of endsOf(routes)) labels.skip(row);
}

/** The largest of `rows`, which are in that order. Few nodes all get names; a crowd gets more as it is zoomed into. */
function nameLargest(labels, { screen, scene, style, zoom, theme }, rows, share = 1) {
  const shown = paint.firstVisible(screen, rows, MOST_NAMES + 1);
  const hubs = Math.round((share * screen.width * screen.height * Math.min(Math.max(zoom, 1) ** 0.8, 4)) / PIXELS_PER_HUB / theme.scale ** 2);
  const isAmongMany = shown.length > MOST_NAMES;
  const hasHubs = style.sizes || scene.degree(shown[0]) > scene.degree(shown.at(-1));
  if (isAmongMany && zoom < 2 && !hasHubs) return;
  let written = 0;
  shown.forEach((row, rank) => {
    const isHub = written < hubs && rank < (isAmongMany ? 6 : 3) * hubs;
    if (isAmongMany && (labels.isCrowded(row, 5) || (!isHub && (zoom < 2 || written >= 2 * hubs)))) return;
    const isNeeded = isHub && (isAmongMany || rank < hubs / 2);
    if (!labels.name(row, scene.names[row], { isNeeded, isLed: isNeeded && !isAmongMany, weight: isHub ? 600 : 400 })) return;
    written++;
    if (!isAmongMany) return;
    // Among many nodes, a rim says which of them the name belongs to.
    paint.rings(labels.context, screen, [row], labels.radiusOf, theme.text, 1, style);
    labels.keepClear(row);
  });
}

/** Nodes and links go on `context`, and names on `words`. Returns the routes of the numbered links. */
export function paintPicture(context, words, frame, sets, { inMotion, isNamed, hasRegions }) {
  const { screen, scene, style, radius, radiusOf, theme, visible } = frame;
  const { rising, falling } = ranked(scene, style);
  const [isCrowd, isRoomy] = [visible > paint.CROWD, visible <= MOST_NAMES];
  const labels = new Labels(context, screen, paint.firstVisible(screen, falling, paint.CROWD), radiusOf, theme);
  const routes = route(sets, labels, scene.names, isRoomy, endRadiusIn(frame));
  const paintLinks = () => {
    paintPlainLinks(context, frame, sets);
    strokeRoutes(context, routes, theme);
  };
  // Many links in colours of their own would be lost among the classes'.
  const isFaded = sets.some((set) => set.colour && set.label && !set.numbers);
  // Among few nodes links go beneath them; among thousands they would be buried.
  if (isRoomy && !isFaded) paintLinks();
  context.globalAlpha = isFaded ? 0.25 : 1;
  // A crowd's dots are all of the median size, and are quickest to add up in the order in which they are stored.
  const stride = inMotion ? Math.ceil(visible / MOST_DOTS_IN_MOTION) : 1;
  if (isCrowd) dots(context, screen, scene.rows, style, radiusOf(rising[scene.size >> 1]), theme, stride);
  else paint.nodes(context, screen, rising, style, radiusOf, theme, inMotion);
  if (isCrowd && !inMotion) contours(context, screen, theme);
  if (isCrowd && style.sizes) {
    const hubs = paint.firstVisible(screen, falling, MOST_HUBS).filter((row) => radiusOf(row) > Math.max(2 * radius, 1.8));
    paint.nodes(context, screen, hubs.reverse(), style, radiusOf, theme);
  }
  context.globalAlpha = 1;
  if (!isRoomy || isFaded) paintLinks();
  paintEnds(context, frame, routes);
  writeNumbers(labels, routes);

  if (!isNamed) return routes;
  labels.context = words;
  nameEnds(labels, routes, scene.names);
  for (const row of endsOf(routes)) labels.keepClear(row, 2);
  const regions = hasRegions && !inMotion && style.regions.length ? centres(screen, style.classes) : [];
  for (const { member, point } of regions) {
    const name = style.regions[style.classes[member]];
    // Among few nodes, a name must hide none of them.
    if (name) labels.region(point, name, colourOf(style.marks[style.codes[member]], theme), visible > MOST_NAMES ? 1 : 0.04);
  }
  if (scene.named && !(inMotion && visible > MOST_NAMES)) nameLargest(labels, frame, falling, routes.length || regions.length ? 0.5 : 1);
  return routes;
}

/** `lit` is what Scene.light returns. A few rows are ringed and named; many keep just their colours. */
export function paintLit(context, frame, lit, sets, allRoutes) {
  const { screen, scene, style, radiusOf, theme, visible } = frame;
  const isRoomy = visible <= MOST_NAMES;
  const few = lit.rows.length <= FEW_ROWS;
  const alpha = Math.min(few ? 0.5 : 0.6, (few ? 1.7 : 2.6) / (lit.edges.length / 2) ** 0.33);
  paint.lines(context, screen, lit.edges, { colour: few ? theme.text : EDGE_GREY, alpha, width: few ? 1.1 : 0.8 });
  const chosenRadius = few ? (row) => Math.max(radiusOf(row) + 1, 4.5) : (row) => radiusOf(row) + Math.min(0.5, 30 / Math.sqrt(lit.rows.length));
  if (scene.directed && !lit.isLink && lit.edges.length <= 2 * MOST_ARROWS) {
    paint.arrowheads(context, screen, lit.edges, (row) => chosenRadius(row) + 1, { colour: theme.text, alpha: 0.7 });
  }
  const routes = allRoutes.filter(({ ends }) => lit.touches(...ends));
  paintPlainLinks(context, frame, sets, lit.touches);
  if (isRoomy) strokeRoutes(context, routes, theme);
  const least = few ? Math.min(3, 60 / Math.sqrt(lit.neighbours.length)) : 0;
  context.globalAlpha = lit.rows.length <= MOST_RINGED ? 1 : 0.35;
  paint.nodes(context, screen, lit.neighbours, style, (row) => Math.max(radiusOf(row), least), theme, !few || lit.neighbours.length > 1000);
  context.globalAlpha = 1;
  if (!isRoomy) strokeRoutes(context, routes, theme);
  paintEnds(context, frame, routes);
  paint.nodes(context, screen, lit.rows, style, chosenRadius, theme);
  const candidates = lit.rows.length > paint.CROWD ? ranked(scene, style).falling : lit.rows;
  const chosen = paint.firstVisible(screen, candidates, paint.CROWD, (row) => candidates === lit.rows || lit.touches(row, row));
  if (lit.rows.length <= MOST_RINGED) {
    paint.rings(context, screen, chosen, (row) => chosenRadius(row) + 1.5, lit.isLink ? (routes[0]?.set.colour ?? theme.link) : theme.text, 1.8, style);
  }

  const neighbours = lit.rows.length <= MOST_RINGED ? paint.firstVisible(screen, lit.neighbours, 400) : [];
  const outerRadius = (row) => (lit.rows.length <= MOST_RINGED && lit.rows.includes(row) ? chosenRadius(row) + 2 : Math.max(radiusOf(row), least));
  const labels = new Labels(context, screen, [...chosen, ...neighbours, ...endsOf(routes)], outerRadius, theme);
  writeNumbers(labels, routes);
  if (!scene.named) return;
  const bySize = (rows) => rows.sort((a, b) => radiusOf(b) - radiusOf(a) || scene.degree(b) - scene.degree(a));
  if (lit.rows.length <= MOST_TAGGED) {
    for (const row of new Set([...chosen, ...endsOf(routes)])) labels.keepClear(row);
    for (const row of chosen) labels.tag(row, scene.names[row]);
    for (const row of chosen) labels.keepClear(row, 3);
  } else if (few) {
    for (const row of bySize(chosen)) labels.name(row, scene.names[row], { isNeeded: true, weight: 700 });
  }
  nameEnds(labels, routes, scene.names);
  if (!few) return nameLargest(labels, frame, bySize(chosen));
  for (const row of bySize(neighbours).slice(0, 40)) labels.name(row, scene.names[row], { isNeeded: lit.isLink && isRoomy });
}
