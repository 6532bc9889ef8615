// Suggests names as the user types. On Enter an exact name is selected at once; anything else goes to Python, which knows
// the columns. A page without Python looks among the names.

import { count, element, setText } from "./dom.js";

const MOST_SUGGESTIONS = 12;
const MOST_REPORTED = 8;

/** `ask` hands a text to Python, and returns whether it could. The box has `report(text)` and `clear()`. */
export function searchBox(getNames, select, ask = () => false) {
  const list = element("datalist", { id: "lv-names" });
  const input = element("input", { type: "search", placeholder: "Find by name", "aria-label": "Find by name" });
  const output = element("output");
  const report = (text) => setText(output, text);
  input.setAttribute("list", list.id);

  const matches = (term) => {
    const [text, names] = [term.trim().toLowerCase(), getNames()];
    const [rows, exact, asGraph] = [[], [], `graph ${text}`]; // The graphs of a collection are named "Graph 5".
    for (let row = 0; text && row < names.length; row++) {
      const name = names[row].toLowerCase();
      if (name.includes(text)) rows.push(row);
      if (name === text || name === asGraph) exact.push(row);
    }
    return { rows, exact };
  };
  const search = () => {
    const { rows, exact } = matches(input.value);
    if (exact.length || !input.value.trim()) return select(exact);
    if (ask(input.value)) return;
    const terms = rows.length ? [] : input.value.split(/[,;]/).map((term) => term.trim()).filter(Boolean);
    const missing = terms.filter((term) => !matches(term).exact.length);
    select([...new Set([...rows, ...terms.flatMap((term) => matches(term).exact)])]);
    const more = missing.length > MOST_REPORTED ? ` and ${count(missing.length - MOST_REPORTED)} more` : "";
    report(missing.length ? `Not found: ${missing.slice(0, MOST_REPORTED).join(", ")}${more}.` : "");
  };
  input.oninput = (event) => {
    const { rows, exact } = matches(input.value);
    const suggested = [...new Set([...exact, ...rows.slice(0, MOST_SUGGESTIONS)])];
    list.replaceChildren(...suggested.map((row) => element("option", { value: getNames()[row] })));
    report("");
    const wasPicked = event.inputType === undefined || event.inputType === "insertReplacementText";
    if (wasPicked) select(exact);
  };
  input.onkeydown = (event) => {
    if (event.key === "Enter") search();
  };
  input.onblur = () => report("");
  // A one-line box would run a pasted column together.
  input.onpaste = (event) => {
    const terms = event.clipboardData.getData("text").trim().split(/\s*[\r\n\t]\s*/);
    if (terms.length < 2) return;
    event.preventDefault();
    input.value = terms.join("; ");
    search();
  };
  const clear = () => {
    list.replaceChildren(); // While it has options, Chromium keeps room for an arrow and cuts the placeholder.
    report((input.value = ""));
  };
  return Object.assign(element("span", { className: "lv-search" }, input, list, output), { input, report, clear });
}
