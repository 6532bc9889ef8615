// Connects the view to Streamlit: `mount` is the visible component, and `feed` the invisible one that brings a channel.

import { Hub } from "./hub.js";
import { followKeys } from "./keys.js";
import { LinkedView } from "./view.js";

const SETTLED_MS = 200;

const hub = new Hub();
let view = null;

export function feed({ data }) {
  hub.post(data);
}

/** One view outlives every remount, and with it the zoom and the selection. */
const theView = () => (view ??= new LinkedView(document.createElement("div"), hub));

export function mount({ parentElement, setStateValue }) {
  theView().root.linkedView = view;
  view.onSelect = (selection) => setStateValue("selection", { ...selection, at: Date.now() });
  view.onAsk = (name, request) => void setStateValue(name, { ...request, at: Date.now() });
  if (view.root.parentNode !== parentElement) parentElement.append(view.root);
  view.repaint();
}

/** Tells Python how the panes are zoomed and turned, for as long as the page offers figures of them. */
export function cameras({ parentElement, setStateValue }) {
  let timer = 0;
  parentElement.told ??= JSON.stringify({ graph: null, embedding: null });
  const tell = () => {
    const now = JSON.stringify(Object.fromEntries(["graph", "embedding"].map((name) => [name, view[name].viewpoint()])));
    if (now !== parentElement.told) setStateValue("cameras", (parentElement.told = now));
  };
  theView().onDrawn = () => {
    clearTimeout(timer);
    timer = setTimeout(tell, SETTLED_MS);
  };
  view.onDrawn();
  return () => {
    clearTimeout(timer);
    view.onDrawn = () => {};
  };
}

export function multiples({ parentElement }) {
  const { root } = theView().player.multiples;
  if (root.parentNode !== parentElement) parentElement.append(root);
}

/** A lesson decides what its keys do; elsewhere they go to the pictures on the page. */
export function keys() {
  const find = (selector) => document.querySelector(selector);
  return followKeys(() => find("[data-clicker]")?.player ?? find(".cv")?.comparedView ?? find(".lv")?.linkedView);
}
