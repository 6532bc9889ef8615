// Where the points of a picture gather: contour lines for a crowd, and the thickest part of each cluster.

const CELL = 5;
const BLUR = [1, 6, 15, 20, 15, 6, 1].map((weight) => weight / 64);
/** Each contour encloses this share of the points. */
const SHARES = [0.8, 0.55, 0.3, 0.12];
const MOST_SAMPLED = 6000;
const MOST_REGIONS = 14;
const LEAST_MEMBERS = 3;
/** A cluster in many pieces is not named, since this share of it must lie near the name. */
const LEAST_NEAR = 1 / 3;
/** A name would mislead unless its cluster's share there is this much of the way from its share overall to all. */
const LEAST_PURITY = 0.42;

function blurred(values, stride) {
  const result = new Float32Array(values.length);
  for (let at = 0; at < values.length; at++) for (let tap = 0; tap < BLUR.length; tap++) result[at] += BLUR[tap] * (values[at + (tap - 3) * stride] ?? 0);
  return result;
}

/** Marching squares over the smoothed counts. */
export function contours(context, { x, y, width, height }, theme) {
  const border = 6;
  const [columns, lines] = [width, height].map((side) => Math.ceil(side / CELL) + 2 * border);
  let counts = new Float32Array(columns * lines);
  for (let i = 0; i < x.length; i++) {
    if (x[i] >= 0 && y[i] >= 0 && x[i] < width && y[i] < height) counts[(((y[i] / CELL) | 0) + border) * columns + ((x[i] / CELL) | 0) + border]++;
  }
  for (const stride of [1, columns, 1, columns, 1, columns]) counts = blurred(counts, stride);
  const falling = counts.toSorted().reverse();
  const total = falling.reduce((sum, value) => sum + value, 0);
  context.save();
  for (const share of SHARES) {
    let enclosed = 0;
    const level = falling.find((value) => (enclosed += value) >= share * total);
    context.beginPath();
    for (let at = 0; at < counts.length - columns - 1; at++) {
      const above = (counts[at] > level) + (counts[at + 1] > level) + (counts[at + columns] > level) + (counts[at + columns + 1] > level);
      if (above % 4 === 0) continue;
      const corners = [at, at + 1, at + columns + 1, at + columns];
      let crossings = 0;
      corners.forEach((from, side) => {
        const to = corners[(side + 1) % 4];
        if (counts[from] > level === counts[to] > level) return;
        const part = (level - counts[from]) / (counts[to] - counts[from]);
        const place = (of) => (of(from) + part * (of(to) - of(from)) - border + 0.5) * CELL;
        context[crossings++ % 2 ? "lineTo" : "moveTo"](place((cell) => cell % columns), place((cell) => Math.floor(cell / columns)));
      });
    }
    Object.assign(context, { strokeStyle: theme.background, globalAlpha: 0.5, lineWidth: 2.6 }).stroke();
    Object.assign(context, { strokeStyle: theme.text, globalAlpha: 0.7 - 0.35 * share, lineWidth: 0.9 }).stroke();
  }
  context.restore();
}

/** For each cluster that has a place to itself in view, the largest first: one of its members, and the point where it is thickest. */
export function centres({ x, y, width, height }, clusters) {
  const members = new Map();
  for (let i = 0; i < x.length; i += Math.ceil(x.length / MOST_SAMPLED)) {
    if (!(x[i] > 0 && y[i] > 0 && x[i] < width && y[i] < height)) continue;
    if (!members.has(clusters[i])) members.set(clusters[i], []);
    members.get(clusters[i]).push(i);
  }
  const spread = 2 * (height / 9) ** 2;
  const everyone = [...members.values()].flat();
  const nearness = (point, rows) => rows.map((i) => Math.exp(-((x[i] - point[0]) ** 2 + (y[i] - point[1]) ** 2) / spread) + 1e-30);
  const sum = (values) => values.reduce((total, value) => total + value);
  return [...members.values()].sort((a, b) => b.length - a.length).slice(0, MOST_REGIONS).flatMap((rows) => {
    // Mean shift from the median, since the mean of a cluster in two parts lies in neither.
    let point = [x, y].map((axis) => Float32Array.from(rows, (i) => axis[i]).sort()[rows.length >> 1]);
    for (let round = 0; round < 4; round++) {
      const weights = nearness(point, rows);
      point = [x, y].map((axis) => sum(rows.map((i, at) => weights[at] * axis[i])) / sum(weights));
    }
    const [own, all] = [rows, everyone].map((each) => sum(nearness(point, each).map((weight) => weight ** 3)));
    const overall = rows.length / everyone.length;
    const near = rows.filter((i) => Math.hypot(x[i] - point[0], y[i] - point[1]) < height / 4).length;
    return near >= Math.max(LEAST_MEMBERS, LEAST_NEAR * rows.length) && own / all >= overall + LEAST_PURITY * (1 - overall) ? [{ member: rows[0], point }] : [];
  });
}
