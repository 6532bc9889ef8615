// Plays a method's workings over the panes, a sheet at a time.

import { element, iconButton, setIcon, setText } from "../dom.js";
import { Dial, ease } from "../motion.js";
import { Multiples } from "./multiples.js";
import { fillSentence } from "./sentence.js";
import { paintSheet, paintWalkers } from "./sheet.js";

const SHEET_MS = 750;
const SMALL_GRAPH = 40;

export class Player {
  workings = null;
  dial = new Dial(0);
  #focus = null;
  #isZoomed = false;
  #shown = [];

  constructor(requestFrame, actions) {
    this.requestFrame = requestFrame;
    this.multiples = new Multiples(requestFrame, { ...actions, open: (place) => this.open(place) });
    this.button = iconButton("play", "Play the workings", () => this.togglePlay());
    this.slider = element("input", {
      type: "range", min: 0, "aria-label": "Place in the workings", oninput: () => this.open(this.slider.valueAsNumber),
    });
    this.status = element("span", {});
    this.bar = element("div", { className: "lv-side lv-player", hidden: true }, this.button, this.slider, this.status);
    this.sentence = element("div", { className: "lv-sentence", hidden: true });
  }

  get last() {
    return (this.workings?.sheets.length ?? 1) - 1;
  }

  get place() {
    return Math.floor(this.dial.value * this.last + 1e-6);
  }

  get sheet() {
    return this.workings?.sheets[this.place];
  }

  take(workings) {
    const old = this.workings;
    if (workings === old) return;
    this.workings = workings;
    this.multiples.fill(workings);
    if (old?.topic === workings?.topic && old?.node === workings?.node) return;
    this.open(workings?.start ?? 0);
    if (workings?.plays && !matchMedia("(prefers-reduced-motion: reduce)").matches) this.togglePlay();
  }

  open(place) {
    this.dial.set(Math.min(Math.max(place / (this.last || 1), 0), 1));
    this.requestFrame();
  }

  step(by) {
    this.open(this.place + by);
  }

  togglePlay() {
    if (this.dial.isPlaying) return this.open(this.place);
    if (this.place === this.last) this.dial.set(0);
    this.dial.play(1, this.last * SHEET_MS);
    this.requestFrame();
  }

  /** Unless the graph is small, close in on the nodes that matter, and draw back when there are none. */
  aim(pane, scene) {
    const rows = scene.size > SMALL_GRAPH ? (this.workings?.focus ?? null) : null;
    const focus = rows && `${scene.id} ${rows}`;
    if (focus === this.#focus || !pane.screen) return;
    if (rows) pane.frame(rows, Math.sqrt(scene.size) / 3);
    else if (this.#isZoomed) pane.resetCamera();
    [this.#focus, this.#isZoomed] = [focus, Boolean(rows)];
  }

  /** What a pane paints over its picture, if anything. */
  painter(look, isGraph) {
    const { workings, sheet, last } = this;
    if (!workings || !(isGraph || workings.mirrored)) return null;
    const position = this.place + ease(Math.max(this.dial.value * last - this.place, 0));
    return (context, screen, radius) => {
      paintSheet(context, screen, sheet, { ...look, radius, node: workings.node, named: isGraph });
      if (workings.walks) paintWalkers(context, screen, workings.walks, last + 1, position, look.theme);
    };
  }

  draw(look, drawing) {
    const { workings, sheet, place, last } = this;
    this.multiples.draw({ ...look, node: workings?.node }, drawing, place);
    const state = [sheet, look.style, this.dial.isPlaying];
    if (state.every((each, at) => each === this.#shown[at])) return;
    this.#shown = state;
    this.bar.hidden = !last;
    this.sentence.hidden = !sheet?.window;
    if (sheet?.window) fillSentence(this.sentence, workings.sentence, sheet.window, look, (at) => this.open(at));
    Object.assign(this.slider, { max: last, value: place });
    setText(this.status, `${place + 1}/${last + 1}`);
    setIcon(this.button, ...(this.dial.isPlaying ? ["pause", "Pause the workings"] : ["play", "Play the workings"]));
  }
}
