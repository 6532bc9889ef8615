// Finds free places for words on a picture, and writes them there. What is placed first gets the best place.

import { rgb } from "./colour.js";
import { shortened } from "./dom.js";

/** The side, in pixels, of the cells in which the nodes' ink is counted. */
const CELL = 2;
const TYPE = 11.5;
const LONGEST_NAME = 24;
/** How far from its node a name may stand. */
const LEADS = [0, 12, 22, 34];
const SIDES = [[1, 0], [-1, 0], [0, -1], [0, 1], [0.8, -0.75], [-0.8, -0.75], [0.8, 0.75], [-0.8, 0.75]];
const REGION_STEPS = [0, -1, 1, -1.5, 1.5, -2, 2].flatMap((down) => [0, 1, -1].map((across) => [across, down]));

const overlap = ([x, y, width, height], [left, top, across, down]) => x < left + across && left < x + width && y < top + down && top < y + height;

export const boxAround = ([x, y], width, height) => [x - width / 2, y - height / 2, width, height];

export function cheapest(options, costOf) {
  let [best, least] = [null, Infinity];
  options.forEach((option, at) => {
    const cost = costOf(option, at);
    if (cost < least) [best, least] = [option, cost];
  });
  return best;
}

export class Labels {
  taken = [];
  #named = new Set();

  /** Words keep clear of `rows`, whose radii are `radiusOf(row)`. */
  constructor(context, screen, rows, radiusOf, theme) {
    Object.assign(this, { context, screen, radiusOf, theme, height: Math.round((TYPE + 1) * theme.scale) });
    const columns = (this.columns = Math.ceil(screen.width / CELL));
    const lines = Math.ceil(screen.height / CELL);
    const ink = (this.ink = new Uint8Array(columns * lines));
    for (const row of rows) {
      const [x, y, reach] = [screen.x[row] / CELL - 0.5, screen.y[row] / CELL - 0.5, (radiusOf(row) + 0.8) / CELL];
      for (let down = Math.max(Math.ceil(y - reach), 0); down <= Math.min(y + reach, lines - 1); down++) {
        const half = Math.sqrt(Math.max(reach ** 2 - (down - y) ** 2, 0));
        ink.fill(1, down * columns + Math.max(Math.ceil(x - half), 0), down * columns + Math.max(Math.min(Math.floor(x + half) + 1, columns), 0));
      }
    }
  }

  /** So that words keep off a line through these points. */
  addInk(points) {
    for (const [x, y] of points) if (x >= 0 && x < this.screen.width) this.ink[Math.floor(y / CELL) * this.columns + Math.floor(x / CELL)] = 1;
  }

  inkAt(x, y) {
    return (x >= 0 && x < this.screen.width && this.ink[Math.floor(y / CELL) * this.columns + Math.floor(x / CELL)]) || 0;
  }

  /** The share of a box that covers nodes; infinite if it leaves the pane or meets other words. */
  cost(box) {
    const [x, y, width, height] = box;
    if (!(x > 1 && y > 1 && x + width < this.screen.width - 1 && y + height < this.screen.height - 1)) return Infinity;
    if (this.taken.some((other) => overlap(box, other))) return Infinity;
    let covered = 0;
    for (let down = y + 2; down < y + height - 1; down += CELL) for (let across = x + 1; across < x + width; across += CELL) covered += this.inkAt(across, down);
    return (covered * CELL ** 2) / (width * height);
  }

  /** Sets the type, and returns the text's width in it. */
  measure(text, weight = 400, size = TYPE) {
    this.context.font = `${weight} ${size * this.theme.scale}px ${this.theme.font}`;
    return this.context.measureText(text).width;
  }

  /** In the type that was last measured. */
  write(text, [x, y, , height], colour = this.theme.text, halo = 3) {
    const { context, theme } = this;
    Object.assign(context, { textBaseline: "middle", textAlign: "left", lineJoin: "round", lineWidth: halo, fillStyle: colour, strokeStyle: theme.background });
    if (halo) context.strokeText(text, x, y + height / 2 + 0.5);
    context.fillText(text, x, y + height / 2 + 0.5);
  }

  plate(box, fill, rim = null, rounding = box[3] / 2) {
    const { context } = this;
    context.beginPath();
    context.roundRect(...box, rounding);
    Object.assign(context, { fillStyle: fill, strokeStyle: rim ?? this.theme.background, lineWidth: rim ? 1 : 2.5 });
    if (!rim) context.stroke();
    context.fill();
    if (rim) context.stroke();
    this.taken.push(box);
  }

  /** So that no other node's name comes close enough to be read as this one's. */
  keepClear(row, margin = 0) {
    const side = 2 * (this.radiusOf(row) + margin);
    this.taken.push(boxAround([this.screen.x[row], this.screen.y[row]], side, side));
  }

  /** Whether words, or a node that has been named, lie within this distance of the row. */
  isCrowded(row, margin) {
    const side = 2 * (this.radiusOf(row) + margin);
    return this.taken.some((box) => overlap(box, boxAround([this.screen.x[row], this.screen.y[row]], side, side)));
  }

  /** The row has its name already, or needs none. */
  skip(row) {
    this.#named.add(row);
  }

  #beside(row, width, height, gap, awayFrom) {
    const [x, y, reach] = [this.screen.x[row], this.screen.y[row], this.radiusOf(row) + gap];
    const sides = x < awayFrom - 1 ? SIDES.map(([across, down]) => [-across, down]) : SIDES;
    return sides.map(([across, down]) => boxAround([x + across * reach + (Math.sign(across) * width) / 2, y + down * reach + (Math.sign(down) * height) / 2], width, height));
  }

  /**
   * A name beside its node, if there is room. One that `isNeeded` may stand further off, at the end of a line, or cover
   * other nodes. Returns whether it was written.
   */
  name(row, name, { isNeeded = false, weight = 400, awayFrom = -Infinity, gap = 2.5, isLed = isNeeded } = {}) {
    if (this.#named.has(row)) return false;
    const { context, screen, theme } = this;
    const text = shortened(name, LONGEST_NAME);
    const width = this.measure(text, weight);
    const options = (isLed ? LEADS : [0]).flatMap((lead) => this.#beside(row, width, this.height, gap + lead, awayFrom).map((box) => ({ box, lead })));
    const best = cheapest(options, ({ box, lead }, at) => {
      const cost = this.cost(box);
      return isNeeded || cost < 0.02 ? cost + lead / 300 + (at % SIDES.length) / 200 : Infinity;
    });
    if (!best) return false;
    const [left, top] = best.box;
    this.taken.push([left - 2, top, width + 4, this.height]);
    this.#named.add(row);
    if (best.lead) {
      const [x, y] = [screen.x[row], screen.y[row]];
      const end = [Math.min(Math.max(x, left - 1), left + width + 1), Math.min(Math.max(y, top + 1), top + this.height - 1)];
      const share = this.radiusOf(row) / Math.hypot(end[0] - x, end[1] - y);
      context.beginPath();
      context.moveTo(x + share * (end[0] - x), y + share * (end[1] - y));
      context.lineTo(...end);
      Object.assign(context, { strokeStyle: theme.text, lineWidth: 0.8 }).stroke();
    }
    this.write(text, best.box, weight > 400 ? theme.text : theme.muted);
    return true;
  }

  /** The name of a chosen node, on a plate. It is written even where there is no room. */
  tag(row, name) {
    const text = shortened(name, LONGEST_NAME);
    const padding = 6 * this.theme.scale;
    const boxes = this.#beside(row, this.measure(text, 600) + 2 * padding, this.height + 4, 5, -Infinity);
    const box = cheapest(boxes, (each, at) => this.cost(each) + at / 100) ?? boxes[this.screen.x[row] < this.screen.width / 2 ? 0 : 1];
    this.plate(box, this.theme.text);
    this.#named.add(row);
    this.write(text, [box[0] + padding, ...box.slice(1)], this.theme.background, 0);
  }

  /** The name of a region, on or near the point, in its colour. It may cover at most this share of its own area in nodes. */
  region(point, name, colour, mostCovered) {
    const text = shortened(name, 30);
    const [width, height] = [this.measure(text, 700, TYPE + 1) + 8, this.height + 3];
    const boxes = REGION_STEPS.map(([across, down]) => {
      const x = Math.min(Math.max(point[0] + across * (width / 2 + height), width / 2 + 3), this.screen.width - width / 2 - 3);
      return boxAround([x, point[1] + down * height], width, height);
    });
    const box = cheapest(boxes, (each, at) => (this.cost(each) <= mostCovered ? this.cost(each) + 0.12 * Math.hypot(...REGION_STEPS[at]) : Infinity));
    if (!box) return;
    this.context.globalAlpha = 0.86;
    this.plate(box, this.theme.background, "transparent");
    this.context.globalAlpha = 1;
    const ink = rgb(this.theme.text);
    this.write(text, [box[0] + 4, ...box.slice(1)], `rgb(${rgb(colour).map((value, at) => 0.62 * value + 0.38 * ink[at])})`, 0);
  }
}
