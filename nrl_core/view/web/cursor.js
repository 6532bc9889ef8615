// A pane from the keyboard: the arrows go from point to point, as the pointer would.

import { isArrow, towards } from "./arrows.js";

const HINT = "Arrow keys go from point to point. Enter selects, Shift and Enter adds, Escape clears; + and − zoom, and 0 shows everything.";
const MARGIN = 20;

/** `nearest` finds the point at which to start. */
export function followCursor(pane, { hover, select }, nearest) {
  const surface = Object.assign(pane.overlay, { tabIndex: 0, role: "application", ariaLabel: `${pane.title.textContent}. ${HINT}` });
  let row = null;
  const moveTo = (next) => {
    const { x, y, width, height } = pane.screen;
    const inside = (spot, side) => Math.min(Math.max(spot, MARGIN), side - MARGIN) - spot;
    hover((row = next), pane);
    if (row === null || !(inside(x[row], width) || inside(y[row], height))) return;
    pane.camera.pan(inside(x[row], width), inside(y[row], height));
    pane.invalidate();
  };
  const actions = {
    Enter: (event) => row !== null && select([row], event.shiftKey),
    "+": () => pane.zoomBy(1.5),
    "=": () => pane.zoomBy(1.5),
    "-": () => pane.zoomBy(1 / 1.5),
    0: () => pane.resetCamera(),
  };
  surface.onkeydown = (event) => {
    const { screen } = pane;
    if (!screen || event.ctrlKey || event.metaKey || event.altKey || !(isArrow(event.key) || event.key in actions)) return;
    event.preventDefault();
    if (row >= screen.x.length) row = null;
    if (!isArrow(event.key)) actions[event.key](event);
    else moveTo(row === null ? nearest(screen, [screen.width / 2, screen.height / 2], Infinity) : towards(screen, row, event.key));
  };
  surface.onblur = () => hover(null, pane);
}
