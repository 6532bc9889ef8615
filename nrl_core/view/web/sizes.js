// How large each node is drawn. Python gives each a factor; the pane's room decides what that is in pixels.

/** `style.sizes` holds factors in these parts. */
const PARTS = 32;
const LARGEST_RADIUS = 15;

const orders = new WeakMap();

/** The rows by size, or else by degree: `rising` is the order of drawing, and `falling` that of naming. */
export function ranked(scene, style) {
  const owner = style.sizes ?? scene;
  if (!orders.has(owner)) {
    const keys = style.sizes ?? Uint8ClampedArray.from(scene.rows, (row) => scene.degree(row));
    const starts = new Int32Array(257);
    for (const key of keys) starts[key + 1]++;
    for (let key = 0; key < 256; key++) starts[key + 1] += starts[key];
    // Rows often come class by class. A stride that is a large prime mixes them, so that no class lies on top.
    const rising = new Int32Array(scene.size);
    for (let at = 0; at < scene.size; at++) {
      const row = (at * 1299709) % scene.size;
      rising[starts[keys[row]]++] = row;
    }
    orders.set(owner, { rising, falling: rising.toReversed() });
  }
  return orders.get(owner);
}

/** The function from a row to its radius, where a node of middling size has `radius`. */
export function radii(scene, style, screen, radius, theme) {
  const { sizes } = style;
  if (!sizes) return (row) => radius * screen.near[row] ** 2;
  const most = Math.min(LARGEST_RADIUS * theme.scale, 4 + 2 * radius);
  const largest = sizes[ranked(scene, style).falling[0]] / PARTS;
  const power = largest > 1 ? Math.min(Math.log(most / radius) / Math.log(largest), 1) : 1;
  const table = Float32Array.from({ length: 256 }, (_, size) => radius * (size / PARTS) ** (size > PARTS ? power : 1));
  return (row) => table[sizes[row]] * screen.near[row] ** 2;
}
