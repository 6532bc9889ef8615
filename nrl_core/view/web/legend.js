// The key to colours, marks and links. A click on a colour selects its rows.

import { count, element, shortened } from "./dom.js";

function swatch(className, colour) {
  const node = element("i", { className: `lv-swatch ${className}` });
  if (colour) node.style.color = colour;
  return node;
}

export function fillLegend(root, style, links, select) {
  const entry = (...children) => element("span", { className: "lv-entry" }, ...children);
  const entries = style.marks.flatMap(({ label, colour, diamond, faint, rows }, code) => {
    if (style.ramp || !rows || !label) return [];
    const onclick = (event) => select([...style.codes.keys()].filter((row) => style.codes[row] === code), event.shiftKey);
    const properties = { type: "button", className: "lv-entry", title: `${label}: select these ${count(rows)}`, onclick };
    return element("button", properties, swatch(diamond ? "lv-diamond" : "lv-dot", faint ? "var(--lv-faint)" : colour), shortened(label, 28));
  });
  if (style.ramp) {
    const bar = swatch("lv-ramp");
    bar.style.background = `linear-gradient(90deg, ${style.marks.slice(0, -1).map((mark) => mark.colour)})`;
    entries.push(entry(style.ramp[0], bar, style.ramp[1]));
  }
  if (style.hollow) entries.push(entry(swatch("lv-ring"), style.hollowLabel), entry(swatch("lv-dot"), style.filledLabel));
  if (style.sides) entries.push(entry(swatch("lv-dot lv-key"), style.sideNames[0]), entry(swatch("lv-square lv-key"), style.sideNames[1]));
  if (style.sizes) entries.push(entry(swatch("lv-dot lv-key lv-small"), swatch("lv-dot lv-key"), style.sizeTitle));
  for (const { label, colour, dashed, pairs, numbers } of links) {
    const line = swatch(numbers ? "lv-line lv-numbered" : dashed ? "lv-dashes" : "lv-line", colour ?? "var(--lv-link)");
    if (pairs.length && label) entries.push(entry(line, label));
  }
  root.replaceChildren(...entries);
}
