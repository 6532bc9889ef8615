// Several runs side by side, with one selection, one colouring and a morph from one run into another.

import { drawTooltip, pictureOf, themeOf } from "../common.js";
import { count, element, iconButton, setText } from "../dom.js";
import { fillLegend } from "../legend.js";
import { Dial, ease, Glide, mix } from "../motion.js";
import { Pane } from "../pane.js";
import { followPointer } from "../pointer.js";
import { Scene } from "../scene.js";
import { searchBox } from "../search.js";

const GLIDE_MS = 450;
const MORPH_MS = 2200;

export class ComparedView {
  scene = null;
  panes = [];
  selection = [];
  morph = new Dial(0);
  #hovered = { row: null, pane: null };
  #lit = null;
  #glides = [];
  #pairKey = "";
  #frame = 0;

  constructor(hub) {
    this.hub = hub;
    this.actions = { hover: (row, pane) => this.hover(row, pane), select: (rows, adds) => this.select(rows, adds) };
    const oninput = (event) => this.#moveMorph(() => this.morph.set(event.target.valueAsNumber));
    this.slider = element("input", { type: "range", min: 0, max: 1, step: 0.005, oninput, "aria-label": "Morph one run into the other" });
    this.ends = [element("span"), element("span")];
    this.morphBar = element("div", { className: "lv-side" }, iconButton("play", "Play the morph", () => this.togglePlay()), this.ends[0], this.slider, this.ends[1]);
    this.grid = element("div", { className: "cv-panes" });
    this.tooltip = element("div", { className: "lv-tooltip", hidden: true });
    this.legend = element("div", { className: "lv-legend" });
    this.clearButton = element("button", { type: "button", className: "lv-clear", hidden: true, onclick: () => this.select([]) });
    const search = searchBox(() => this.scene?.names ?? [], this.actions.select);
    const footer = element("div", { className: "lv-footer" }, this.morphBar, this.legend, this.clearButton, search);
    this.root = element("div", { className: "lv cv", tabIndex: -1 }, this.grid, footer);
    this.root.addEventListener("keydown", (event) => event.key === "Escape" && this.select([]));
    hub.listen((channel) => this.#receive(channel));
  }

  select(rows, adds = false) {
    this.selection = [...new Set([...(adds ? this.selection : []), ...rows])];
    this.#lit = null;
    this.requestFrame();
  }

  hover(row, pane = this.panes[0]) {
    if (row === this.#hovered.row) return;
    this.#hovered = { row, pane };
    this.#lit = null;
    this.requestFrame();
  }

  togglePlay() {
    const { morph } = this;
    this.#moveMorph(() => (morph.isPlaying ? morph.set(morph.value) : morph.play(morph.value < 0.5 ? 1 : 0, MORPH_MS)));
  }

  /** A presenter's step plays the morph to one end. */
  step(by) {
    this.#moveMorph(() => this.morph.play(by > 0 ? 1 : 0, MORPH_MS));
  }

  repaint() {
    this.panes.forEach((pane) => pane.invalidate());
    this.requestFrame();
  }

  requestFrame() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#draw(performance.now()));
  }

  #moveMorph(move) {
    move();
    this.requestFrame();
  }

  #receive(channel) {
    if (channel === "scene") {
      this.scene = new Scene(this.hub.messages.scene);
      this.#hovered = { row: null, pane: null };
      this.#keepPanes(0);
      this.select([]);
    }
    const { style } = this.hub.messages;
    if (channel === "style") fillLegend(this.legend, style, [], this.actions.select);
    this.repaint();
  }

  #keepPanes(wanted) {
    this.panes.splice(wanted).forEach((pane) => pane.root.remove());
    this.#glides.splice(wanted);
    while (this.panes.length < wanted) {
      const pane = new Pane(String(this.panes.length), "Embedding", () => this.requestFrame());
      pane.showsEdges = false;
      followPointer(pane, this.actions);
      this.panes.push(pane);
      this.#glides.push(new Glide());
      this.grid.append(pane.root);
    }
    this.grid.dataset.count = wanted;
  }

  #draw(now) {
    const { scene, morph } = this;
    const { style, runs } = this.hub.messages;
    if (!scene || style?.scene !== scene.id || runs?.scene !== scene.id) return;
    this.#keepPanes(runs.pictures.length);
    const pairKey = runs.pair.map((index) => runs.pictures[index].id).join();
    if (pairKey !== this.#pairKey) morph.set(0);
    this.#pairKey = pairKey;
    morph.advance(now);
    runs.pictures.forEach((message, index) => this.#glides[index].aim(pictureOf(message, scene.size), GLIDE_MS));
    const shown = this.#glides.map((glide) => glide.at(now));
    const [from, to] = runs.pair;
    const letters = runs.pair.map((index) => runs.pictures[index].letter);
    const canMorph = Boolean(shown[from] && shown[to]);
    if (canMorph) shown[from] = mix(shown[from], shown[to], ease(morph.value));

    const { row, pane: under } = this.#hovered;
    // A lasso is about where those very rows lie in the other runs, so it leaves their neighbours dim.
    const lit = (this.#lit ??= scene.lightWith(this.selection, row, true));
    const inMotion = morph.isPlaying || this.#glides.some((glide) => glide.isMoving(now));
    const theme = themeOf(this.root);
    this.panes.forEach((pane, index) => {
      const { letter, title, caption, message } = runs.pictures[index];
      const isMorphed = canMorph && index === from && morph.value > 0;
      pane.title.replaceChildren(element("i", { className: "cv-letter" }, letter), title);
      pane.setCaption(isMorphed ? `${Math.round(100 * morph.value)}% of the way to ${letters[1]}` : caption);
      pane.root.classList.toggle("cv-morphed", isMorphed);
      setText(pane.message, shown[index] ? "" : message);
      pane.show(shown[index]?.points ?? null, 0);
      pane.draw(scene, style, [], lit, theme, inMotion);
    });
    this.morphBar.style.visibility = canMorph ? "" : "hidden";
    this.slider.value = morph.value;
    this.ends.forEach((end, index) => setText(end, letters[index] ?? ""));
    this.clearButton.hidden = !this.selection.length;
    setText(this.clearButton, `${count(this.selection.length)} selected ✕`);
    drawTooltip(this.tooltip, under ? row : null, under, scene, style);
    this.root.dataset.state = inMotion ? "moving" : "resting";
    if (inMotion) this.requestFrame();
  }
}
