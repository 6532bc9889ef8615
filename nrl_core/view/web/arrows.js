// Where an arrow key leads among points on a screen.

const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const isArrow = (key) => key in WAYS;

/** The nearest point that lies ahead, with a step aside counting double; or `from` itself if there is none. */
export function towards({ x, y }, from, key) {
  const [across, down] = WAYS[key];
  let [best, least] = [from, Infinity];
  for (let i = 0; i < x.length; i++) {
    const [dx, dy] = [x[i] - x[from], y[i] - y[from]];
    const ahead = dx * across + dy * down;
    const cost = ahead + 2 * Math.abs(dx * down - dy * across);
    if (ahead > 0.01 && cost < least) [best, least] = [i, cost];
  }
  return best;
}
