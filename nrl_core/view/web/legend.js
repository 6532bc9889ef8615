// The key to colours, marks and links. A click on a colour selects its rows.

import { count, element } from "./dom.js";

function swatch(className, colour) {
  const node = element("i", { className: `lv-swatch ${className}` });
  if (colour) node.style.color = colour;
  return node;
}

export function fillLegend(root, style, links, select) {
  const entry = (...children) => element("span", { className: "lv-entry" }, ...children);
  const entries = style.marks.flatMap(({ label, colour, diamond, rows }, code) => {
    if (style.ramp || !rows || !label) return [];
    const onclick = (event) => select([...style.codes.keys()].filter((row) => style.codes[row] === code), event.shiftKey);
    const properties = { type: "button", className: "lv-entry", title: `Select these ${count(rows)}`, onclick };
    return element("button", properties, swatch(diamond ? "lv-diamond" : "lv-dot", colour), label);
  });
  if (style.ramp) {
    const bar = swatch("lv-ramp");
    bar.style.background = `linear-gradient(90deg, ${style.marks.slice(0, -1).map((mark) => mark.colour)})`;
    entries.push(entry(style.ramp[0], bar, style.ramp[1]));
  }
  if (style.hollow) entries.push(entry(swatch("lv-ring"), style.hollowLabel), entry(swatch("lv-dot"), style.filledLabel));
  for (const { label, colour, dashed, pairs } of links) {
    if (pairs.length) entries.push(entry(swatch(dashed ? "lv-dashes" : "lv-line", colour), label));
  }
  root.replaceChildren(...entries);
}
