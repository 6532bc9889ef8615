// What every view of panes needs: its colours, its points and its tooltip.

import { rgb } from "./colour.js";
import { count, element } from "./dom.js";

const PLAIN_TYPE = 13;
/** The coordinate of a row that has no place in a picture. */
const ABSENT = -32768;

/** Marks and names on a canvas grow with the type around it. */
export function themeOf(root) {
  const computed = getComputedStyle(root);
  root.classList.toggle("lv-dark", rgb(computed.color)[1] > 128);
  const [background, accent, link, faint, muted] = ["background", "accent", "link", "faint", "minor"].map((name) => computed.getPropertyValue(`--lv-${name}`));
  return { text: computed.color, font: computed.fontFamily, background, accent, link, faint, muted, scale: parseFloat(computed.fontSize) / PLAIN_TYPE };
}

const unpacked = new WeakMap();

/** Messages hold 16-bit pairs or triples; each frame is unpacked once, into triples. */
export function pictureOf(message, rows, frame = 0) {
  if (!message?.points) return null;
  if (!unpacked.has(message)) unpacked.set(message, []);
  const unpack = () => {
    const { points, unit, solid } = message;
    const [triples, axes] = [new Float32Array(3 * rows), solid ? 3 : 2];
    for (let row = 0; row < rows; row++) {
      for (let axis = 0; axis < axes; axis++) {
        const value = points[axes * (rows * frame + row) + axis];
        triples[3 * row + axis] = value === ABSENT ? NaN : unit * value;
      }
    }
    return triples;
  };
  return (unpacked.get(message)[frame] ??= { points: unpack(), solid: Number(message.solid) });
}

export function drawTooltip(tooltip, row, pane, scene, style) {
  tooltip.hidden = row === null || !pane.screen || Number.isNaN(pane.screen.y[row]);
  if (tooltip.hidden) return;
  const detail = style.values ? `${style.title}: ${Number(style.values[row].toPrecision(4))}` : style.labels[style.classes[row]];
  const mark = style.hollow ? (style.hollow[row] ? style.hollowLabel : style.filledLabel) : "";
  const degree = scene.collection ? "" : `${count(scene.degree(row))} ${scene.degree(row) === 1 ? "neighbour" : "neighbours"}`;
  const lines = [style.sideNames?.[style.sides[row]], detail, mark, degree].filter((line) => line && !line.endsWith("NaN"));
  // Adding or removing a node makes the browser restyle much of the page, so only the words change where they can.
  if (tooltip.children.length !== lines.length + 1) tooltip.replaceChildren(element("b", {}, " "), ...lines.map(() => element("span", {}, " ")));
  [scene.names[row], ...lines].forEach((line, at) => (tooltip.children[at].firstChild.data = line));
  if (tooltip.parentNode !== pane.body) pane.body.append(tooltip);
  const [x, y] = [pane.screen.x[row], pane.screen.y[row]];
  const shift = `${x > pane.screen.width * 0.6 ? "calc(-100% - 14px)" : "14px"} ${y < 70 ? "14px" : "calc(-100% - 14px)"}`;
  Object.assign(tooltip.style, { left: `${x}px`, top: `${y}px`, translate: shift });
}
