// The two linked panes. It joins the hub's messages and the pointer to what is drawn; Python decides the content.

import { drawTooltip, pictureOf, themeOf } from "./common.js";
import { count, element, iconButton, setText } from "./dom.js";
import { fillGallery } from "./gallery.js";
import { Player } from "./inside/player.js";
import { fillLegend } from "./legend.js";
import { Dial, ease, Glide, mix } from "./motion.js";
import { Pane } from "./pane.js";
import { followPointer } from "./pointer.js";
import { Scene } from "./scene.js";
import { searchBox } from "./search.js";
import { Transport } from "./transport.js";

const GLIDE_MS = 450;
const LIVE_GLIDE_MS = 230;
const LANDING_MS = 1600;

export class LinkedView {
  scene = null;
  selection = [];
  onSelect = () => {};
  #hovered = null;
  #hoveredPane = null;
  #lit = null;
  #glide = new Glide();
  #landing = new Dial(1);
  #isFrameRequested = false;
  #selectionStamp = null;
  #liveFrames = 0;

  constructor(root, hub) {
    this.root = root;
    this.hub = hub;
    const requestFrame = () => this.requestFrame();
    this.graph = new Pane("graph", "Graph", requestFrame);
    this.embedding = new Pane("embedding", "Embedding", requestFrame);
    this.panes = [this.graph, this.embedding];
    this.transport = new Transport(requestFrame);
    this.actions = { hover: (row, pane) => this.#hover(row, pane), select: (rows, adds) => this.select(rows, adds) };
    this.player = new Player(requestFrame, this.actions);
    this.transport.root.prepend(this.player.bar);
    this.panes.forEach((pane) => followPointer(pane, this.actions));
    this.edgesButton = iconButton("edges", "Show edges and links here too", () => this.#showEdges(!this.embedding.showsEdges));
    this.embedding.tools.prepend(this.edgesButton);
    this.#showEdges(false);
    this.gallery = element("div", { className: "lv-gallery" });
    this.graph.body.append(this.gallery);
    this.tooltip = element("div", { className: "lv-tooltip", hidden: true });
    this.legend = element("div", { className: "lv-legend" });
    this.clearButton = element("button", { type: "button", className: "lv-clear", onclick: () => this.select([]) });
    this.search = searchBox(() => this.scene?.names ?? [], this.actions.select);
    root.className = "lv";
    root.append(
      element("div", { className: "lv-panes" }, this.graph.root, this.embedding.root),
      this.transport.root,
      this.player.sentence,
      element("div", { className: "lv-footer" }, this.legend, this.clearButton, this.search),
    );
    root.tabIndex = -1;
    root.addEventListener("keydown", (event) => event.key === "Escape" && this.select([]));
    hub.listen((channel) => this.#receive(channel));
  }

  select(rows, adds = false) {
    const chosen = adds ? [...new Set([...this.selection, ...rows])] : rows;
    if (!this.scene || (!chosen.length && !this.selection.length)) return;
    this.#setSelection(chosen);
    this.onSelect({ scene: this.scene.id, rows: chosen });
  }

  /** For a presenter's keys: the workings where they have several sheets, and otherwise the training. */
  togglePlay() {
    (this.player.last ? this.player : this.transport).togglePlay();
    this.requestFrame();
  }

  step(by) {
    (this.player.last ? this.player : this.transport).step(by);
    this.requestFrame();
  }

  requestFrame() {
    if (this.#isFrameRequested) return;
    this.#isFrameRequested = true;
    requestAnimationFrame(() => {
      this.#isFrameRequested = false;
      this.#draw(performance.now());
    });
  }

  repaint() {
    this.panes.forEach((pane) => pane.invalidate());
  }

  #setSelection(rows) {
    this.selection = rows;
    this.#lit = null;
    this.requestFrame();
  }

  #hover(row, pane = this.embedding) {
    if (row === this.#hovered) return;
    this.#hovered = row;
    this.#hoveredPane = pane;
    this.#lit = null;
    this.requestFrame();
  }

  #showEdges(shown) {
    this.embedding.showsEdges = this.embedding.showsLinks = shown;
    this.edgesButton.setAttribute("aria-pressed", shown);
    this.embedding.invalidate();
  }

  /** A channel's message, unless it is left over from another data set. */
  #current(channel) {
    const message = this.hub.messages[channel];
    return message && message.scene === this.scene?.id ? message : null;
  }

  #picture(message, frame = 0) {
    return pictureOf(message, this.scene.size, frame);
  }

  #receive(channel) {
    if (channel === "scene") this.#openScene(new Scene(this.hub.messages.scene));
    if (!this.scene) return;
    const [style, gallery, selection, live] = ["style", "gallery", "selection", "live"].map((each) => this.#current(each));
    if (selection && selection.turn !== this.#selectionStamp) {
      this.#selectionStamp = selection.turn;
      this.#setSelection([...selection.rows]);
      if (selection.rows.length === 2) this.graph.closeInOn(...selection.rows);
      // The table or chart that was clicked lies below, and by then the pictures may have scrolled away.
      const isAway = this.root.getBoundingClientRect().top < -this.graph.root.clientHeight / 4;
      if (selection.rows.length && isAway) this.root.scrollIntoView({ behavior: "smooth" });
    }
    if (channel === "live" && live?.points) this.root.dataset.liveFrames = ++this.#liveFrames;
    if (channel === "replay" || (channel === "live" && live)) this.transport.replay.set(1);
    if (channel === "cue" && this.hub.messages.cue) this.transport.togglePlay();
    if (["scene", "style", "links"].includes(channel)) {
      if (style) fillLegend(this.legend, style, this.#current("links")?.sets ?? [], this.actions.select);
      this.repaint();
    }
    if (["scene", "gallery"].includes(channel)) {
      // A card that is replaced under the pointer never reports that the pointer left.
      if (this.gallery.matches(":hover")) this.#hover(null);
      fillGallery(this.gallery, gallery ?? { cards: [], single: false }, this.actions);
    }
    if (["scene", "inside"].includes(channel)) {
      this.player.take(this.#current("inside"));
      this.#lit = null;
    }
    this.requestFrame();
  }

  #openScene(scene) {
    this.scene = scene;
    this.search.querySelector("input").value = "";
    this.#glide = new Glide();
    this.#hovered = this.#selectionStamp = null;
    this.#setSelection([]);
    this.transport.morph.set(0);
    this.panes.forEach((pane) => pane.camera.reset());
    this.root.classList.toggle("lv-collection", scene.collection);
    this.graph.title.textContent = scene.collection ? "Graphs" : "Graph";
  }

  #aim(live, replay, picture) {
    const position = this.transport.replay.value;
    if (live?.points) return this.#glide.aim(this.#picture(live), LIVE_GLIDE_MS, true);
    if (!replay || position >= 1) return this.#glide.aim(this.#picture(picture), GLIDE_MS);
    const step = position * (replay.progress.length - 1);
    const frames = [Math.floor(step), Math.ceil(step)].map((frame) => this.#picture(replay, frame));
    this.#glide.aim(mix(...frames, step % 1), this.transport.replay.isPlaying ? 0 : 80, true);
  }

  #draw(now) {
    const { scene, transport, graph, embedding, player } = this;
    const channels = ["style", "layout", "picture", "replay", "live"];
    const [style, layout, picture, replay, live] = channels.map((channel) => this.#current(channel));
    if (!scene || !style) return;
    const dials = [transport.replay, transport.morph, this.#landing];
    [...dials, player.dial].forEach((dial) => dial.advance(now));
    this.#aim(live, replay, picture);
    const isReplaying = Boolean(replay) && transport.replay.value < 1;
    const shown = this.#glide.at(now);
    const drawing = this.#picture(layout) && mix(this.#picture(layout), shown, ease(transport.morph.value));
    if (shown && Math.round(shown.solid) !== Math.round(embedding.solid)) embedding.setTool(shown.solid > 0.5 ? "move" : "lasso");
    graph.show(drawing?.points ?? null, drawing?.solid ?? 0);
    embedding.show(shown?.points ?? null, shown?.solid ?? 0);
    this.#land(style, isReplaying || Boolean(live?.points));

    const inMotion = this.#glide.isMoving(now) || dials.some((dial) => dial.isPlaying);
    const theme = themeOf(this.root);
    const look = { scene, style, theme };
    this.panes.forEach((pane) => pane.paintOver(player.painter(look, pane === graph)));
    this.#lit ??= this.#light();
    const lit = (pane) => (pane.painter ? this.#lit.overWorkings : this.#lit.plain);
    const links = this.#current("links")?.sets ?? [];
    graph.draw(scene, style, links, lit(graph), theme, transport.morph.isPlaying || (inMotion && transport.morph.value > 0));
    embedding.draw(scene, style, links, lit(embedding), theme, inMotion);
    // A large frame comes seldom, so what changes between frames has a channel of its own.
    const running = live && { ...live, ...this.#current("progress") };
    transport.draw({ live: running, replay }, Boolean(drawing && shown), theme);
    player.draw(look, this.#picture(layout));
    this.root.classList.toggle("lv-heat", Boolean(player.sheet?.heat));
    player.aim(graph, scene);

    graph.setCaption(player.sheet?.caption || this.#graphCaption());
    graph.root.classList.toggle("lv-telling", Boolean(player.sheet?.caption));
    setText(graph.message, drawing ? "" : ((this.#current("drawing") ?? layout)?.message ?? ""));
    const caption = (live?.points ? live : isReplaying ? replay : picture)?.caption;
    embedding.setCaption([caption, embedding.thinning].filter(Boolean).join("; "));
    setText(embedding.message, shown ? "" : (running?.status ?? picture?.message ?? ""));
    this.clearButton.hidden = !this.selection.length;
    setText(this.clearButton, `${count(this.selection.length)} selected ✕`);
    drawTooltip(this.tooltip, this.#hovered, this.#hoveredPane, scene, style);
    this.root.dataset.state = live ? "live" : inMotion ? "moving" : "resting";
    if (inMotion || player.dial.isPlaying) this.requestFrame();
  }

  #graphCaption() {
    const { scene, graph } = this;
    if (scene.collection) return this.#current("gallery")?.caption ?? "";
    const { edges, edgeCount } = this.#lit.plain.held ?? this.#lit.plain;
    if (edges.length < 2 * edgeCount) return `${count(edges.length / 2)} of the selection's ${count(edgeCount)} edges lit`;
    return `${count(scene.size)} nodes, ${graph.thinning || `${count(scene.edges.length / 2)} edges`}`;
  }

  /** Where workings are drawn, they stand in for the picked node's own edges. */
  #light() {
    const { scene, selection, player } = this;
    if (!player.workings) return { plain: scene.lightWith(selection, this.#hovered) };
    const plain = scene.lightWith(selection.length ? selection : [player.workings.node], this.#hovered);
    return { plain, overWorkings: selection.length > 1 ? scene.lightWith(selection, null) : scene.light([]) };
  }

  /** Nodes that training never saw stay away during the replay, and then drop into place. */
  #land(style, isTraining) {
    if (isTraining || !style.late) this.#landing.set(style.late ? 0 : 1);
    else if (this.#landing.value === 0 && !this.#landing.isPlaying) this.#landing.play(1, LANDING_MS);
    const landed = 1 - (1 - this.#landing.value) ** 3;
    if (landed !== this.embedding.landed) this.embedding.invalidate();
    Object.assign(this.embedding, { late: style.late ? style.hollow : null, landed });
  }
}
