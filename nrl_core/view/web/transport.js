// The bar under the panes: morph on the left; replay or live progress, and the loss curve, on the right.

import { element, iconButton, setIcon, setText, sizedContext } from "./dom.js";
import { Dial } from "./motion.js";

const REPLAY_MS = 5000;
const MORPH_MS = 2200;
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export class Transport {
  replay = new Dial(1);
  morph = new Dial(0);
  #isPlaying = false;
  #steps = 0;

  constructor(requestFrame) {
    const acting = (action) => (event) => {
      action(event);
      requestFrame();
    };
    const slider = (label, dial) =>
      element("input", {
        type: "range", min: 0, max: 1, step: 0.005, "aria-label": label,
        oninput: acting((event) => dial.set(event.target.valueAsNumber)),
      });
    this.morphSlider = slider("Morph the graph drawing into the embedding", this.morph);
    const morphButton = iconButton("play", "Play the morph", acting(() => this.morph.play(this.morph.value < 0.5 ? 1 : 0, MORPH_MS)));
    this.morphSide = element("div", { className: "lv-side lv-morph" }, morphButton, "Graph", this.morphSlider, "Embedding");
    this.playButton = iconButton("play", "Replay the training", acting(() => this.togglePlay()));
    this.scrubber = slider("Training step", this.replay);
    this.scrubber.onkeydown = (event) => {
      if (!(event.key in STEPS)) return;
      event.preventDefault();
      this.step(STEPS[event.key]);
      requestFrame();
    };
    this.morphSlider.step = 0.02;
    this.progress = element("progress", { max: 1, "aria-label": "Progress" });
    this.status = element("span", { className: "lv-status" });
    this.curve = element("canvas", { className: "lv-loss", role: "img", "aria-label": "Loss curve" });
    this.loss = element("span", { className: "lv-loss-value" });
    const parts = [this.playButton, this.scrubber, this.progress, this.status, this.curve, this.loss];
    this.replaySide = element("div", { className: "lv-side lv-replay" }, ...parts);
    this.root = element("div", { className: "lv-transport" }, this.morphSide, this.replaySide);
  }

  togglePlay() {
    if (this.replay.isPlaying) return this.replay.set(this.replay.value);
    if (this.replay.value >= 1) this.replay.set(0);
    this.replay.play(1, REPLAY_MS);
  }

  /** Go on or back by a frame of the replay. Either end leads to the other, so that a clicker can start it. */
  step(by) {
    const step = Math.round(this.replay.value * this.#steps) + by;
    if (this.#steps) this.replay.set(((step + this.#steps + 1) % (this.#steps + 1)) / this.#steps);
  }

  draw({ live, replay }, canMorph, theme) {
    const steps = (this.#steps = replay ? replay.progress.length - 1 : 0);
    const step = Math.round(this.replay.value * steps);
    this.morphSide.style.visibility = canMorph ? "" : "hidden";
    this.morphSlider.value = this.morph.value;
    this.scrubber.value = this.replay.value;
    this.playButton.hidden = this.scrubber.hidden = Boolean(live) || steps < 1;
    this.progress.hidden = !live;
    if (live) this.progress.value = live.progress;
    if (this.#isPlaying !== this.replay.isPlaying) {
      this.#isPlaying = this.replay.isPlaying;
      setIcon(this.playButton, ...(this.#isPlaying ? ["pause", "Pause"] : ["play", "Replay the training"]));
    }
    setText(this.status, live ? live.status : !steps ? "" : replay.kept && step === steps ? "Best epoch" : `Step ${step}/${steps}`);
    this.scrubber.ariaValueText = this.status.textContent;
    this.#drawLoss((live ?? replay)?.losses ?? [], live || !replay ? 1 : replay.progress[step], live ? null : replay?.kept, theme);
  }

  /** `losses` holds [progress, loss] pairs. The part up to `moment` is drawn strongly, and a line marks the `kept` epoch. */
  #drawLoss(losses, moment, kept, theme) {
    this.curve.hidden = this.loss.hidden = losses.length < 2;
    this.curve.dataset.points = losses.length;
    if (this.curve.hidden) return;
    const context = sizedContext(this.curve);
    const values = losses.map(([, loss]) => loss);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const [width, height] = [this.curve.clientWidth - 8, this.curve.clientHeight - 8];
    const spot = ([progress, loss]) => [4 + progress * width, 4 + ((high - loss) / (high - low || 1)) * height];
    const past = losses.filter(([progress], index) => index === 0 || progress <= moment + 1e-6);
    this.curve.title = kept ? "The dashed line marks the best epoch on validation data. That is the result, so the replay ends there." : "";
    if (kept) {
      context.beginPath();
      [0, height + 8].forEach((y) => context.lineTo(4 + kept * width, y));
      context.setLineDash([2, 2]);
      Object.assign(context, { strokeStyle: theme.text, lineWidth: 1, globalAlpha: 0.7 }).stroke();
      context.setLineDash([]);
    }
    Object.assign(context, { strokeStyle: theme.accent, fillStyle: theme.accent, lineWidth: 1.6, lineJoin: "round" });
    for (const [alpha, part] of [[0.25, losses], [1, past]]) {
      context.globalAlpha = alpha;
      context.beginPath();
      part.forEach((point) => context.lineTo(...spot(point)));
      context.stroke();
    }
    context.beginPath();
    context.arc(...spot(past.at(-1)), 2.8, 0, 2 * Math.PI);
    context.fill();
    setText(this.loss, `loss ${past.at(-1)[1].toPrecision(3)}`);
  }
}
