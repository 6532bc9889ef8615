// Maps points (x, y, z triples) to the screen. Zoom and turn are kept apart from the points, so they survive new ones.

const MARGIN = 22;
const MOST_STRETCH = 2.2;

const bounds = new WeakMap();

function boundsOf(points) {
  if (!bounds.has(points)) {
    const ends = [0, 1, 2].map((axis) => {
      let [low, high] = [Infinity, -Infinity];
      for (let at = axis; at < points.length; at += 3) {
        if (points[at] < low) low = points[at];
        if (points[at] > high) high = points[at];
      }
      return [low, high];
    });
    bounds.set(points, { low: ends.map(([low]) => low), high: ends.map(([, high]) => high) });
  }
  return bounds.get(points);
}

export class Camera {
  zoom = 1;
  shift = [0, 0];
  yaw = 0.5;
  pitch = 0.3;
  #size = null;
  /** The picture's longest side in pixels, as last drawn: across, and down. */
  extent = null;

  reset() {
    Object.assign(this, new Camera());
  }

  /** Zoom about a point, given relative to the middle of the pane. */
  zoomBy(factor, about = [0, 0]) {
    const zoom = Math.min(Math.max(this.zoom * factor, 0.5), 2000);
    this.shift = this.shift.map((shift, axis) => about[axis] + ((shift - about[axis]) * zoom) / this.zoom);
    this.extent &&= this.extent.map((side) => (side * zoom) / this.zoom);
    this.zoom = zoom;
  }

  pan(dx, dy) {
    this.shift = [this.shift[0] + dx, this.shift[1] + dy];
  }

  turn(dx, dy) {
    this.yaw += dx / 120;
    this.pitch = Math.min(Math.max(this.pitch + dy / 120, -1.5), 1.5);
  }

  /**
   * `solid` runs from 0 (flat) to 1 (turned, in perspective), so that a change between the two can be animated.
   * `give`, from 0 to 1, is how freely the picture may widen to fill a low pane. The camera is fitted to `framed`.
   */
  project(points, solid, width, height, { margin = MARGIN, give = 0, framed = points } = {}) {
    const { low, high } = boundsOf(framed);
    const [cx, cy, cz] = low.map((each, axis) => (each + high[axis]) / 2);
    const [spanX, spanY, spanZ] = low.map((each, axis) => Math.max(high[axis] - each, 1e-6));
    const [roomX, roomY] = [width, height].map((side) => Math.max(side - 2 * margin, 1));
    const reach = Math.max(spanX, spanY, spanZ);
    const flatFit = Math.min(roomX / spanX, roomY / spanY);
    const scale = this.zoom * ((1 - solid) * flatFit + (0.85 * solid * Math.min(roomX, roomY)) / reach);
    const stretch = 1 + give * (Math.min(Math.max((0.9 * roomX) / spanX / flatFit, 1), MOST_STRETCH) - 1);
    const extent = [stretch * scale * reach, scale * reach];
    // The same place stays in the middle when the pane changes size.
    if (this.extent && this.#size !== `${width} ${height}`) this.shift = this.shift.map((shift, axis) => (shift * extent[axis]) / this.extent[axis]);
    [this.extent, this.#size] = [extent, `${width} ${height}`];
    const [cosYaw, sinYaw] = [Math.cos(this.yaw * solid), Math.sin(this.yaw * solid)];
    const [cosPitch, sinPitch] = [Math.cos(this.pitch * solid), Math.sin(this.pitch * solid)];
    const [middleX, middleY, depth] = [width / 2 + this.shift[0], height / 2 + this.shift[1], solid / (2.5 * reach)];
    const place = (triples) => {
      const size = triples.length / 3;
      const [x, y, near] = [new Float32Array(size), new Float32Array(size), new Float32Array(size)];
      for (let i = 0; i < size; i++) {
        const px = triples[3 * i] - cx;
        const py = triples[3 * i + 1] - cy;
        const pz = triples[3 * i + 2] - cz;
        const away = pz * cosYaw - px * sinYaw;
        const closeness = 1 / (1 - depth * (away * cosPitch + py * sinPitch));
        x[i] = middleX + (px * cosYaw + pz * sinYaw) * scale * stretch * closeness;
        y[i] = middleY - (py * cosPitch - away * sinPitch) * scale * closeness;
        near[i] = closeness;
      }
      return { x, y, near };
    };
    const corner = (bits) => [0, 1, 2].map((axis) => ((bits >> axis) & 1 ? high : low)[axis]);
    const box = solid ? place(Float32Array.from([0, 1, 2, 3, 4, 5, 6, 7].flatMap(corner))) : null;
    return { ...place(points), origins: framed === points ? null : place(framed), stretch, width, height, box, ratio: window.devicePixelRatio };
  }
}
