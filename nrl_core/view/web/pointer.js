// Turns pointer events on a pane into hover, click, lasso, pan, turn, zoom and pinch.

import { followCursor } from "./cursor.js";
import { linkAt } from "./links.js";

// A finger is less steady and less exact than a mouse.
const MOUSE = { slop: 4, reach: 7 };
const FINGER = { slop: 10, reach: 20 };
const aimOf = (event) => (event.pointerType === "touch" ? FINGER : MOUSE);

export function nearest({ x, y }, [px, py], reach) {
  let [best, least] = [null, reach * reach];
  for (let i = 0; i < x.length; i++) {
    const down = y[i] - py;
    if (down * down >= least) continue;
    const distance = (x[i] - px) ** 2 + down * down;
    if (distance < least) {
      best = i;
      least = distance;
    }
  }
  return best;
}

function enclosed({ x, y }, path) {
  const [xs, ys] = [path.map((point) => point[0]), path.map((point) => point[1])];
  const [top, bottom] = [Math.floor(Math.min(...ys)), Math.max(...ys)];
  // For each row of pixels, the few sides of the lasso that cross it. Side a ends at corner a.
  const sides = Array.from({ length: Math.floor(bottom) - top + 1 }, () => []);
  const before = (a) => (a || xs.length) - 1;
  ys.forEach((end, a) => {
    for (let row = Math.floor(Math.min(end, ys[before(a)])); row <= Math.max(end, ys[before(a)]); row++) sides[row - top].push(a);
  });
  const rows = [];
  for (let i = 0; i < x.length; i++) {
    if (!(y[i] >= top && y[i] <= bottom)) continue;
    let inside = false;
    for (const a of sides[Math.floor(y[i]) - top]) {
      const b = before(a);
      if (ys[a] > y[i] !== ys[b] > y[i] && x[i] < ((xs[b] - xs[a]) * (y[i] - ys[a])) / (ys[b] - ys[a]) + xs[a]) inside = !inside;
    }
    if (inside) rows.push(i);
  }
  return rows;
}

export function followPointer(pane, { hover, select, hoverLink }) {
  const surface = pane.overlay;
  const fingers = new Map();
  let drag = null;
  followCursor(pane, { hover, select }, nearest);
  const spot = (event) => {
    const { left, top } = surface.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  /** A link's number lies on top of the nodes, and its line beneath them. */
  const under = (event) => {
    if (!pane.screen) return { row: null, link: null };
    const [point, { reach }] = [spot(event), aimOf(event)];
    const row = pane.rowAt(point, reach);
    const link = linkAt(pane.routes, point, row === null ? reach : 0);
    return link ? { row: null, link } : { row, link: null };
  };
  const pointAt = ({ row, link }) => {
    hover(row, pane);
    hoverLink?.(link, pane);
    surface.classList.toggle("lv-on-link", link !== null);
  };
  const nothing = { row: null, link: null };
  const zoomAbout = (factor, [x, y]) => pane.zoomBy(factor, [x - surface.clientWidth / 2, y - surface.clientHeight / 2]);

  /** The picture stays under both fingers. */
  const pinch = (event) => {
    const [last, here] = [fingers.get(event.pointerId), spot(event)];
    const [, other] = [...fingers].find(([id]) => id !== event.pointerId);
    const gap = ([x, y]) => Math.max(Math.hypot(x - other[0], y - other[1]), 1);
    pane.camera.pan((here[0] - last[0]) / 2, (here[1] - last[1]) / 2);
    zoomAbout(gap(here) / gap(last), [(here[0] + other[0]) / 2, (here[1] + other[1]) / 2]);
  };

  surface.onpointerdown = (event) => {
    surface.setPointerCapture(event.pointerId);
    if (event.pointerType === "touch") fingers.set(event.pointerId, spot(event));
    if (fingers.size > 1) return void (drag = pane.lassoPath = null);
    const pans = event.button !== 0 || event.altKey;
    drag = { path: [spot(event)], moved: false, pans, lassoes: !pans && pane.tool === "lasso" };
  };
  surface.onpointermove = (event) => {
    if (fingers.has(event.pointerId)) {
      if (fingers.size > 1) pinch(event);
      fingers.set(event.pointerId, spot(event));
    }
    if (!drag) return pointAt(fingers.size ? nothing : under(event));
    const [here, last] = [spot(event), drag.path.at(-1)];
    const step = [here[0] - last[0], here[1] - last[1]];
    if (!drag.moved && Math.hypot(...step) < aimOf(event).slop) return;
    drag.moved = true;
    drag.path.push(here);
    if (drag.lassoes) pane.lassoPath = drag.path;
    else if (pane.solid && !drag.pans) pane.camera.turn(...step);
    else pane.camera.pan(...step);
    pointAt(nothing);
    pane.invalidate(!drag.lassoes);
  };
  surface.onpointerup = surface.onpointercancel = (event) => {
    if (drag && pane.screen && event.type === "pointerup" && !drag.pans) {
      const { row, link } = under(event);
      if (!drag.moved) select(link?.ends ?? (row === null ? [] : [row]), event.shiftKey);
      else if (drag.lassoes) select(enclosed(pane.screen, drag.path), event.shiftKey);
      // A finger cannot hover, so a tap also names the point.
      if (!drag.moved) hover(row, pane);
    }
    fingers.delete(event.pointerId);
    drag = pane.lassoPath = null;
    pane.invalidate(false);
  };
  surface.onpointerleave = (event) => event.pointerType !== "touch" && pointAt(nothing);
  surface.oncontextmenu = (event) => event.preventDefault();
  surface.ondblclick = () => pane.resetCamera();
  surface.addEventListener(
    "wheel",
    (event) => {
      // With the lasso in hand a plain wheel scrolls the page. A pinch arrives with ctrlKey set.
      if (pane.tool === "lasso" && !event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoomAbout(Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 150), spot(event));
    },
    { passive: false },
  );
}
