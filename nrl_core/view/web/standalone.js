// The exported page. It plays Python's part: it posts the saved messages, and answers a change of colour or selection.

import { count, element } from "./dom.js";
import { Hub } from "./hub.js";
import { LinkedView } from "./view.js";

const MOST_CARDS = 24;

const { channels, styles, viewpoints, gallery } = JSON.parse(document.getElementById("content").textContent);
const hub = new Hub();
const view = new LinkedView(document.getElementById("view"), hub);
view.root.linkedView = view;

let stamp = 0;
const post = (channel, message) => hub.post({ channel, stamp: ++stamp, message });

function showCards(rows) {
  const chosen = new Set(rows);
  const cards = rows.length ? gallery.cards.filter((card) => chosen.has(card.row)).slice(0, MOST_CARDS) : gallery.cards.slice(0, gallery.sampled);
  const selected = cards.length ? `${cards.length} of the ${count(rows.length)} selected` : "This file has no drawing of the selection";
  const caption = rows.length ? selected : "A sample; pick or lasso points to see theirs";
  post("gallery", { ...gallery, cards, caption, single: rows.length === 1 });
}

function setTheme(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  view.repaint();
}

for (const [channel, message] of Object.entries(channels)) post(channel, message);
post("style", styles[0]);
for (const [name, viewpoint] of Object.entries(viewpoints)) view[name].lookFrom(viewpoint);
if (gallery) showCards(view.selection);
view.onSelect = ({ rows }) => {
  if (gallery) showCards(rows);
  // In a notebook, the page around this frame passes the selection on to Python.
  const token = document.documentElement.dataset.view;
  if (token) parent.postMessage({ nrlView: token, rows }, "*");
};

const colour = document.getElementById("colour");
colour.append(...styles.map(({ title }) => element("option", {}, title)));
colour.parentNode.hidden = styles.length < 2;
colour.onchange = () => post("style", styles[colour.selectedIndex]);

const system = matchMedia("(prefers-color-scheme: dark)");
system.onchange = () => setTheme(system.matches);
document.getElementById("theme").onclick = () => setTheme(!document.documentElement.classList.contains("dark"));
setTheme(system.matches);
