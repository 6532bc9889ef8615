// The two linked panes. It joins the hub's messages and the pointer to what is drawn; Python decides the content.

import { CloseUp } from "./closeup.js";
import { drawTooltip, pictureOf, themeOf } from "./common.js";
import { count, element, iconButton, setText } from "./dom.js";
import { Footer } from "./footer.js";
import { fillGallery } from "./gallery.js";
import { Player } from "./inside/player.js";
import { fillLegend } from "./legend.js";
import { Dial, ease, Glide, mix } from "./motion.js";
import { Pane } from "./pane.js";
import { followPointer } from "./pointer.js";
import { Scene } from "./scene.js";
import { Transport } from "./transport.js";

const GLIDE_MS = 450;
/** From one run's picture to the next, slowly enough to follow a point. */
const RESORT_MS = 1300;
const LIVE_GLIDE_MS = 230;
const CHEAP_FRAME_MS = 6;
const LIVE_REST = 12;
const LANDING_MS = 1600;

export class LinkedView {
  scene = null;
  selection = [];
  onSelect = () => {};
  /** Asks Python for what the "tools" channel offers: a search, or an isolated drawing. */
  onAsk = () => {};
  onDrawn = () => {};
  #hovered = null;
  #hoveredPane = null;
  #lit = null;
  #hoveredLink = null;
  #closeUp = new CloseUp();
  #glide = new Glide();
  #layoutGlide = new Glide();
  /** Which run the points on show come after. A change of it is a retraining. */
  #after = null;
  #resortEnds = 0;
  #landing = new Dial(1);
  #isFrameRequested = false;
  #selectionStamp = null;
  #liveFrames = 0;
  #rest = 0;

  constructor(root, hub) {
    this.root = root;
    this.hub = hub;
    const requestFrame = () => this.requestFrame();
    this.graph = new Pane("graph", "Graph", requestFrame);
    this.embedding = new Pane("embedding", "Embedding", requestFrame);
    this.graph.showsRegions = false;
    this.panes = [this.graph, this.embedding];
    this.transport = new Transport(requestFrame);
    this.actions = {
      hover: (row, pane) => this.#hover(row, pane),
      hoverLink: (link, pane) => this.#hoverLink(link, pane),
      select: (rows, adds) => this.select(rows, adds),
    };
    this.player = new Player(requestFrame, this.actions);
    this.transport.root.prepend(this.player.bar);
    this.panes.forEach((pane) => followPointer(pane, this.actions));
    this.edgesButton = iconButton("edges", "Show edges and links here too", () => this.#showEdges(!this.embedding.showsEdges));
    this.embedding.tools.prepend(this.edgesButton);
    this.#showEdges(false);
    this.gallery = element("div", { className: "lv-gallery" });
    this.graph.body.append(this.gallery);
    this.tooltip = element("div", { className: "lv-tooltip", hidden: true });
    this.footer = new Footer(this, (rows) => this.#find(rows));
    root.className = "lv";
    root.append(
      element("div", { className: "lv-panes" }, this.graph.root, this.embedding.root),
      this.transport.root,
      this.player.sentence,
      this.footer.root,
    );
    root.tabIndex = -1;
    // From anywhere on the page, since tables and charts select too. Menus and boxes keep their own Escape.
    document.addEventListener("keydown", ({ key, target }) => {
      const isTaken = !root.contains(target) && target.closest("input, textarea, [role=dialog], [role=listbox], [aria-expanded=true]");
      if (key === "Escape" && root.isConnected && !isTaken) this.select([]);
    }, true);
    // A change of theme sends no message, but the style sheet makes it a transition.
    root.addEventListener("transitionend", requestFrame);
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

  #find(rows) {
    this.select(rows);
    this.panes.forEach((pane) => pane.reveal(rows));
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

  #hoverLink(link, pane) {
    if (link === (this.#hoveredLink?.link ?? null)) return;
    this.#hoveredLink = link && { link, pane };
    this.#lit = null;
    this.requestFrame();
  }

  /** The numbered link whose two ends are the selection. */
  #selectedLink() {
    return this.selection.length === 2 ? this.graph.routes.find(({ ends }) => ends.every((row) => this.selection.includes(row))) : null;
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
      this.panes.forEach((pane) => pane.reveal(this.selection));
      // The table or chart that was clicked lies below, and by then the pictures may have scrolled away.
      const isAway = this.root.getBoundingClientRect().top < -this.graph.root.clientHeight / 4;
      if (selection.rows.length && isAway) this.root.scrollIntoView({ behavior: "smooth" });
    }
    if (channel === "live" && live?.points) this.root.dataset.liveFrames = ++this.#liveFrames;
    if (channel === "replay" || (channel === "live" && live)) this.transport.replay.set(1);
    if (channel === "cue" && this.hub.messages.cue) this.transport.togglePlay();
    if (["scene", "style", "links"].includes(channel)) {
      if (style) fillLegend(this.footer.legend, style, this.#current("links")?.sets ?? [], this.actions.select);
      this.#lit = this.#hoveredLink = null;
      this.repaint();
    }
    if (["scene", "tools"].includes(channel)) this.footer.take(this.#current("tools"));
    if (channel === "layout" && this.graph.points) this.graph.resetCamera();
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
    this.footer.search.clear();
    [this.#glide, this.#layoutGlide, this.#after] = [new Glide(), new Glide(), null];
    this.#hovered = this.#selectionStamp = null;
    this.#setSelection([]);
    this.transport.morph.set(0);
    this.panes.forEach((pane) => pane.camera.reset());
    this.root.classList.toggle("lv-collection", scene.collection);
    this.graph.title.textContent = scene.collection ? "Graphs" : "Graph";
  }

  #aim(live, replay, picture) {
    const position = this.transport.replay.value;
    const { after } = (live?.points ? live : picture) ?? {};
    if (after && after !== this.#after) this.#resortEnds = performance.now() + RESORT_MS;
    this.#after = after;
    const left = this.#resortEnds - performance.now();
    if (live?.points) return this.#glide.aim(this.#picture(live), Math.max(LIVE_GLIDE_MS, left), true);
    if (!replay || position >= 1) return this.#glide.aim(this.#picture(picture), Math.max(GLIDE_MS, left));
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
    this.#layoutGlide.aim(this.#picture(layout), 2 * GLIDE_MS);
    const drawing = this.#picture(layout) && mix(this.#layoutGlide.at(now), shown, ease(transport.morph.value));
    if (shown && Math.round(shown.solid) !== Math.round(embedding.solid)) embedding.setTool(shown.solid > 0.5 ? "move" : "lasso");
    graph.show(drawing?.points ?? null, drawing?.solid ?? 0, { give: layout?.rigid ? 0 : 1 - ease(transport.morph.value) });
    embedding.show(shown?.points ?? null, shown?.solid ?? 0, { origins: isReplaying || live?.points ? null : this.#picture(picture?.origins)?.points });
    this.#land(style, isReplaying || Boolean(live?.points));

    const isRedrawing = this.#layoutGlide.isMoving(now);
    const inMotion = this.#glide.isMoving(now) || dials.some((dial) => dial.isPlaying);
    const theme = themeOf(this.root);
    const look = { scene, style, theme };
    this.panes.forEach((pane) => pane.paintOver(player.painter(look, pane === graph)));
    this.#lit ??= this.#light();
    const lit = (pane) => (pane.painter ? this.#lit.overWorkings : this.#lit.plain);
    const links = this.#current("links")?.sets ?? [];
    graph.draw(scene, style, links, lit(graph), theme, isRedrawing || transport.morph.isPlaying || (inMotion && transport.morph.value > 0));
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
    const caption = live?.caption || (isReplaying ? replay : picture)?.caption;
    embedding.setCaption([caption, embedding.thinning].filter(Boolean).join("; "));
    setText(embedding.message, shown ? "" : (running?.status ?? picture?.message ?? ""));
    this.footer.draw(scene, this.selection);
    this.root.classList.toggle("lv-isolated", Boolean(this.#current("tools")?.isolated));
    drawTooltip(this.tooltip, this.#hovered, this.#hoveredPane, scene, style);
    this.#drawCloseUp(look);
    this.root.dataset.state = live ? "live" : inMotion || isRedrawing ? "moving" : "resting";
    this.onDrawn();
    clearTimeout(this.#rest);
    if (live && inMotion) this.#restAfter(now);
    else if (inMotion || isRedrawing || player.dial.isPlaying) this.requestFrame();
  }

  /** Without a GPU, a smooth live picture would take a core from the training. The first timer fires once it is painted. */
  #restAfter(start) {
    this.#rest = setTimeout(() => {
      const cost = performance.now() - start;
      this.#rest = setTimeout(() => this.requestFrame(), cost > CHEAP_FRAME_MS ? LIVE_REST * cost : 0);
    });
  }

  /** A link under the pointer is shown close up, and so is a chosen one whose ends cannot be told apart. */
  #drawCloseUp(look) {
    const chosen = this.#selectedLink();
    const { link, pane } = this.#hoveredLink ?? { link: chosen?.isTight ? chosen : null, pane: this.graph };
    // It stands in the other pane, so that it never hides the link itself.
    this.#closeUp.draw(link, this.panes.find((other) => other !== pane && other.screen) ?? pane, look);
  }

  #graphCaption() {
    const { scene, graph } = this;
    if (scene.collection) return this.#current("gallery")?.caption ?? "";
    if (this.#current("layout")?.caption) return this.#current("layout").caption;
    const { edges, edgeCount } = this.#lit.plain.held ?? this.#lit.plain;
    if (edges.length < 2 * edgeCount) return `${count(edges.length / 2)} of the selection's ${count(edgeCount)} edges lit`;
    return `${count(scene.size)} nodes, ${graph.thinning || `${count(scene.edges.length / 2)} edges`}`;
  }

  /** Where workings are drawn, they stand in for the picked node's own edges. */
  #light() {
    const { scene, selection, player } = this;
    const isLink = (pairs) => pairs.some((row, at) => row === selection[0] && pairs[at ^ 1] === selection[1]);
    const isChosen = selection.length === 2 && this.#hovered === null && this.#current("links")?.sets.some((set) => set.numbers && isLink(set.pairs));
    const ends = this.#hoveredLink?.link.ends ?? (isChosen ? selection : null);
    if (!player.workings) return { plain: ends ? scene.lightLink(...ends) : scene.lightWith(selection, this.#hovered) };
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
