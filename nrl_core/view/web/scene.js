// The graph as the pointer needs it: who is next to whom, and so what lights up.

/** So few rows show all of their edges, however many. */
export const FEW_ROWS = 30;
const MOST_LIT_EDGES = 6000;
const MOST_LIT_PATHS = 12;
const MOST_MARKS_REPAINTED = 2000;

export class Scene {
  #held = null;
  #joined = null;

  constructor({ id, names, edges, degrees, directed, collection }) {
    Object.assign(this, { id, names, edges, degrees, directed, collection, size: names.length, named: !collection });
    this.rows = new Int32Array(this.size).map((_, row) => row);
    const starts = (this.starts = new Int32Array(this.size + 1));
    for (let place = 0; place < edges.length; place++) starts[edges[place] + 1]++;
    for (let i = 0; i < this.size; i++) starts[i + 1] += starts[i];
    // For each node, the places in `edges` where it stands. The other end of place p is at p ^ 1.
    const places = (this.places = new Int32Array(edges.length));
    const next = starts.slice();
    for (let place = 0; place < edges.length; place++) places[next[edges[place]]++] = place;
  }

  /** The number of distinct neighbours, in either direction. */
  degree(row) {
    return this.degrees?.[row] ?? this.starts[row + 1] - this.starts[row];
  }

  neighbours(row) {
    return new Set(Array.from(this.places.subarray(this.starts[row], this.starts[row + 1]), (place) => this.edges[place ^ 1]));
  }

  /** What joins two nodes: their shared neighbours or, where they have none, paths of three edges. The least linked come first. */
  between(a, b) {
    if (this.#joined?.a === a && this.#joined.b === b) return this.#joined;
    const byDegree = (rows) => [...rows].filter((row) => row !== a && row !== b).sort((u, v) => this.degree(u) - this.degree(v));
    const [first, second] = [byDegree(this.neighbours(a)), byDegree(this.neighbours(b))];
    const ofSecond = new Set(second);
    const shared = first.filter((row) => ofSecond.has(row));
    const paths = shared.length ? [] : first.flatMap((u) => [...this.neighbours(u)].filter((v) => ofSecond.has(v)).map((v) => [u, v]));
    return (this.#joined = { a, b, first, second, shared, paths });
  }

  /** The ends of a link, and only those neighbours that join them. */
  lightLink(a, b) {
    const { shared, paths } = this.between(a, b);
    const few = paths.slice(0, MOST_LIT_PATHS);
    const edges = [...shared.flatMap((row) => [a, row, row, b]), ...few.flatMap(([u, v]) => [a, u, u, v, v, b])];
    const neighbours = [...new Set([...shared, ...few.flat()])];
    return { rows: [a, b], neighbours, edges, edgeCount: 0, isLink: true, touches: (u, v) => u + v === a + b && (u === a || u === b) };
  }

  /**
   * The selection and the hovered row. A large selection comes as `held`, the same object each time, so that a pane
   * can keep its picture while the pointer moves. With `alone`, several rows light no neighbours.
   */
  lightWith(selection, hovered, alone = false) {
    if (this.#held?.rows !== selection) this.#held = this.light(selection, alone && selection.length > 1);
    const held = this.#held;
    if (held.rows.length + held.neighbours.length > MOST_MARKS_REPAINTED) return { ...this.light(hovered === null ? [] : [hovered], alone), held };
    return hovered === null || selection.includes(hovered) ? held : this.light([hovered, ...selection], alone && selection.length > 0);
  }

  /** The rows, their neighbours and the edges between. Of many rows' edges it takes a sample, and counts the rest. */
  light(rows, alone = false) {
    const { starts, places, edges: ends } = this;
    const marks = new Uint8Array(this.size);
    for (const row of rows) marks[row] = 1;
    const [neighbours, edges] = [[], []];
    // The edges come shuffled, so the first so many are a fair sample.
    const share = rows.length <= FEW_ROWS ? 1 : MOST_LIT_EDGES / rows.reduce((sum, row) => sum + this.degree(row), 0);
    let edgeCount = 0;
    for (const row of alone ? [] : rows) {
      for (let at = starts[row]; at < starts[row + 1]; at++) {
        const place = places[at];
        const other = ends[place ^ 1];
        if (!marks[other]) {
          marks[other] = 2;
          neighbours.push(other);
        }
        if (marks[other] === 1 && place & 1) continue;
        edgeCount++;
        if (place < share * ends.length) edges.push(ends[place & ~1], ends[place | 1]);
      }
    }
    return { rows, neighbours, edges, edgeCount, touches: (u, v) => marks[u] === 1 || marks[v] === 1 };
  }
}
