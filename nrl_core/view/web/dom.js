// Builds elements. Text always goes in as text, never as markup.

export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children);
  return node;
}

const ICONS = {
  play: "M7 4.5v15l12-7.5z",
  pause: "M8 5v14M16 5v14",
  lasso: "M6.5 14.5C4.3 13.4 3 11.8 3 10c0-3.3 4-6 9-6s9 2.7 9 6-4 6-9 6h-2m-2-2a2 2 0 1 0 0 4 2 2 0 0 0 0-4m0 4c0 2-1 3-3 3",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  zoomIn: "M12 5v14M5 12h14",
  zoomOut: "M5 12h14",
  fit: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  edges: "M6 17 12 6l6 11z",
};

export function setIcon(button, name, label) {
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
  button.title = label;
  button.setAttribute("aria-label", label);
  return button;
}

export function iconButton(name, label, onclick) {
  return setIcon(element("button", { type: "button", className: "lv-icon", onclick }), name, label);
}

/** Writing the same text again would still replace its node, and make the browser restyle much of the page. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function sizedContext(canvas) {
  const ratio = window.devicePixelRatio || 1;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * ratio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  return context;
}

export const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

export const count = new Intl.NumberFormat("en").format;
