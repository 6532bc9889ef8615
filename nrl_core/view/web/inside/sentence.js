// A walk written out as a sentence, with the window on it and the training pairs that the window makes.

import { element, shortened } from "../dom.js";

export function fillSentence(root, walk, [first, middle, last], { scene, style }, open) {
  const name = (place) => shortened(scene.names[walk[place]], 12);
  const places = [...walk.keys()];
  const words = places.map((place) => {
    const className = place === middle ? "lv-middle" : place >= first && place <= last ? "lv-near" : "";
    const word = element("button", { type: "button", className, onclick: () => open(place) }, name(place));
    word.style.borderBottomColor = style.marks[style.codes[walk[place]]].colour;
    return word;
  });
  const pairs = places.slice(first, last + 1).filter((place) => place !== middle).map((place) => `(${name(middle)}, ${name(place)})`);
  const line = element("div", { className: "lv-words" }, ...words);
  root.replaceChildren(line, element("p", {}, element("b", {}, "Training pairs "), pairs.join("  ")));
  line.scrollLeft = words[middle].offsetLeft - line.clientWidth / 2;
}
