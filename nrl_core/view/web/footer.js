// The line under the panes: the legend, what can be done with the selection, and the search box.

import { count, element, setText } from "./dom.js";
import { searchBox } from "./search.js";

const SEARCH_HINT = "A name, a pasted list of names, a value of any column, or a test such as degree > 10";

export class Footer {
  legend = element("div", { className: "lv-legend" });
  /** The "tools" channel. Without it there is no Python to ask. */
  #tools = null;
  #selection = null;

  /** `find` selects rows and brings them into view. */
  constructor(view, find) {
    const isolate = () => view.onAsk("isolate", { scene: view.scene.id, rows: this.#tools.isolated ? [] : view.selection });
    const ask = (text) => {
      if (this.#tools) view.onAsk("search", { text });
      return Boolean(this.#tools);
    };
    this.isolateButton = element("button", { type: "button", className: "lv-clear", hidden: true, onclick: isolate });
    this.clearButton = element("button", { type: "button", className: "lv-clear", onclick: () => view.select([]) });
    this.search = searchBox(() => view.scene?.names ?? [], find, ask);
    this.root = element("div", { className: "lv-footer" }, this.legend, this.isolateButton, this.clearButton, this.search);
  }

  take(tools) {
    if (tools && this.#tools && tools.searches !== this.#tools.searches) this.search.report(tools.found);
    this.#tools = tools;
    Object.assign(this.search.input, { placeholder: tools ? "Find, or paste a list" : "Find by name", title: tools ? SEARCH_HINT : "" });
  }

  draw(scene, selection) {
    // The search's words would no longer describe a selection that was made elsewhere.
    if (selection !== this.#selection && !this.search.input.matches(":focus")) this.search.clear();
    this.#selection = selection;
    const isIsolated = this.#tools?.isolated;
    this.clearButton.hidden = !selection.length;
    setText(this.clearButton, `${count(selection.length)} selected ✕`);
    this.isolateButton.hidden = !this.#tools || scene.collection || !(isIsolated || selection.length);
    this.isolateButton.title = isIsolated ? "" : "Draw the selection and its neighbours alone, laid out afresh";
    setText(this.isolateButton, isIsolated ? "Whole graph" : "Isolate");
  }
}
