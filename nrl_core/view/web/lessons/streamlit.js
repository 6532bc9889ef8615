// A lesson's drawings, which Python makes, and its clicker.

import { isArrow, towards } from "../arrows.js";

/** Elements are updated in place, so that CSS can glide them and they keep the focus. */
function update(shown, wanted) {
  const [old, fresh] = [[...shown.childNodes], [...wanted.childNodes]];
  if (old.length !== fresh.length || old.some((node, i) => node.nodeName !== fresh[i].nodeName)) {
    return shown.replaceChildren(...fresh);
  }
  old.forEach((node, i) => {
    if (node.nodeType === Node.TEXT_NODE) return (node.data = fresh[i].data);
    for (const name of node.getAttributeNames()) if (!fresh[i].hasAttribute(name)) node.removeAttribute(name);
    for (const { name, value } of fresh[i].attributes) node.setAttribute(name, value);
    update(node, fresh[i]);
  });
}

/** A drawing is one stop for Tab, and the arrows move among the things that can be picked. */
function moveFocus(root, from, key) {
  const picks = [...root.querySelectorAll("[data-pick]")];
  const boxes = picks.map((each) => each.getBoundingClientRect());
  const spots = { x: boxes.map((box) => box.x + box.width / 2), y: boxes.map((box) => box.y + box.height / 2) };
  const next = picks[towards(spots, picks.indexOf(from), key)];
  root.dataset.stop = next.dataset.pick;
  markStop(root);
  next.focus();
}

function markStop(root) {
  const picks = [...root.querySelectorAll("[data-pick]")];
  const stop = picks.find((each) => each.dataset.pick === root.dataset.stop) ?? picks[0];
  for (const each of picks) Object.assign(each, { tabIndex: each === stop ? 0 : -1, role: "button" });
  return stop;
}

/** Tells the style sheet how far each drawing is enlarged, so that it can hold type to a size on the screen. */
function noteScales(root) {
  for (const drawing of root.querySelectorAll("svg")) drawing.style.setProperty("--scale", drawing.getScreenCTM()?.a || 1);
}

export function markup({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".nrl-markup") ?? parentElement.appendChild(document.createElement("div"));
  const wanted = Object.assign(document.createElement("div"), { innerHTML: data });
  const hadFocus = root.querySelector(":focus");
  root.className = "nrl-markup";
  update(root, wanted);
  noteScales(root);
  root.resizing ??= new ResizeObserver(() => noteScales(root));
  root.resizing.disconnect();
  for (const drawing of root.querySelectorAll("svg")) root.resizing.observe(drawing.parentElement);
  const stop = markStop(root);
  if (hadFocus) stop?.focus({ preventScroll: true });
  root.onclick = (event) => {
    const target = event.target.closest("[data-pick]");
    if (target) setTriggerValue("pick", (root.dataset.stop = target.dataset.pick));
  };
  root.onkeydown = (event) => {
    if (!(isArrow(event.key) || ["Enter", " "].includes(event.key)) || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (isArrow(event.key)) moveFocus(root, event.target, event.key);
    else root.onclick(event);
  };
}

/** What a presenter's keys do in a lesson. Python gets the sum of the steps so far, so that quick presses all count. */
export function clicker({ data, parentElement, setStateValue }) {
  parentElement.dataset.clicker = "";
  parentElement.player ??= {
    steps: data.steps,
    step(by) {
      this.send("steps", (this.steps += by));
    },
    togglePlay: () => document.querySelector(".lv")?.linkedView.togglePlay(),
  };
  parentElement.player.send = setStateValue;
}
