// The left pane of a collection: small drawings that Python made, each tied to its point in the embedding.

import { element } from "./dom.js";

/** With `columns`, the cards share out the pane and are all in view. Without, they keep their size and scroll. */
export function fillGallery(root, { cards, single, columns }, { hover, select }) {
  root.classList.toggle("lv-single", single);
  root.style.gridTemplateColumns = columns ? `repeat(${columns}, minmax(0, 1fr))` : "";
  root.style.gridAutoRows = columns ? "minmax(0, 1fr)" : "";
  root.dataset.cards = cards.length;
  root.replaceChildren(
    ...cards.map(({ row, svg, title, detail, colour }) => {
      const dot = element("i", { className: "lv-swatch lv-dot", hidden: !colour });
      dot.style.color = colour;
      const caption = element("span", { title: `${title} ${detail}` }, dot, element("b", {}, title), element("small", {}, detail));
      // The drawing holds no text of the user's that Python has not escaped.
      const drawing = element("span", { className: "lv-drawing", innerHTML: svg });
      if (single) return element("div", { className: "lv-card" }, drawing, caption);
      const events = { onclick: () => select([row]), onpointerenter: () => hover(row), onpointerleave: () => hover(null) };
      return element("button", { type: "button", className: "lv-card", ...events }, drawing, caption);
    }),
  );
}
