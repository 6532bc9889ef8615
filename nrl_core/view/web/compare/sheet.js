// Tables and grids that Python has written and escaped. This adds the clicks: data-open opens a run, data-tick marks
// one for comparison, and data-row points at a node in the panes.

import { element } from "../dom.js";

const MOST_TICKED = 6;

export class Sheet {
  onAction = () => {};
  #html = null;
  #ticked = new Set();

  constructor(getView) {
    this.body = element("div");
    const onclick = () => this.onAction("compare", [...this.#ticked].map((id) => this.body.querySelector(`[data-tick="${id}"]`).value));
    this.button = element("button", { type: "button", className: "cv-compare", hidden: true, onclick });
    this.root = element("div", { className: "cv-sheet" }, this.body, this.button);
    const find = (event, name) => event.target.closest(`[data-${name}]`)?.dataset[name];
    this.body.addEventListener("click", (event) => {
      const [tick, open, row] = ["tick", "open", "row"].map((name) => find(event, name));
      if (tick) this.#toggle(tick);
      else if (open) this.onAction("open", open);
      else if (row) getView()?.select([Number(row)], event.shiftKey);
    });
    this.body.addEventListener("pointerover", (event) => {
      const row = find(event, "row");
      getView()?.hover(row ? Number(row) : null);
    });
    this.body.addEventListener("pointerleave", () => getView()?.hover(null));
  }

  show(html) {
    if (html === this.#html) return;
    this.body.innerHTML = this.#html = html;
    this.#mark();
  }

  #toggle(id) {
    if (!this.#ticked.delete(id)) this.#ticked.add(id);
    this.#mark();
  }

  #mark() {
    const boxes = [...this.body.querySelectorAll("[data-tick]")];
    const present = new Set(boxes.map((box) => box.dataset.tick));
    this.#ticked = new Set([...this.#ticked].filter((id) => present.has(id)));
    const { size } = this.#ticked;
    for (const box of boxes) {
      box.checked = this.#ticked.has(box.dataset.tick);
      box.disabled = !box.checked && size >= MOST_TICKED;
    }
    Object.assign(this.button, { hidden: !size, disabled: size < 2, textContent: size < 2 ? "Tick one more" : `Compare these ${size}` });
  }
}
