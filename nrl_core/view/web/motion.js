// Glides from one set of points to the next. A picture is { points, solid }, with x, y, z triples.

export const ease = (t) => t * t * (3 - 2 * t);

export function mix(from, to, share) {
  if (share <= 0 || !to) return from;
  if (share >= 1 || !from || from.points.length !== to.points.length) return to;
  const [start, end, points] = [from.points, to.points, new Float32Array(to.points.length)];
  for (let i = 0; i < points.length; i++) points[i] = Number.isNaN(start[i]) ? end[i] : start[i] + (end[i] - start[i]) * share;
  return { points, solid: from.solid + (to.solid - from.solid) * share };
}

export class Glide {
  #from = null;
  #to = null;
  #start = 0;
  #duration = 0;
  #pace = ease;

  /** Live frames come at a steady rate, so they go at an even pace rather than starting and stopping. */
  aim(picture, duration, even = false) {
    if (picture === this.#to) return;
    // The same points come again when only their caption is new, and must not start the glide afresh.
    if (picture && picture.solid === this.#to?.solid && picture.points.every((value, at) => value === this.#to.points[at])) return void (this.#to = picture);
    const now = performance.now();
    this.#from = this.at(now);
    this.#to = picture;
    this.#start = now;
    this.#duration = picture && this.#from ? duration : 0;
    this.#pace = even ? (t) => t : ease;
  }

  isMoving(now) {
    return this.#duration > 0 && now < this.#start + this.#duration;
  }

  at(now) {
    return this.isMoving(now) ? mix(this.#from, this.#to, this.#pace(Math.max(now - this.#start, 0) / this.#duration)) : this.#to;
  }
}

/** A number from 0 to 1 that can be set, or played towards an end. */
export class Dial {
  #run = null;

  constructor(value) {
    this.value = value;
  }

  get isPlaying() {
    return this.#run !== null;
  }

  set(value) {
    this.value = value;
    this.#run = null;
  }

  play(end, fullDuration) {
    this.#run = { from: this.value, end, start: performance.now(), duration: fullDuration * Math.abs(end - this.value) };
  }

  advance(now) {
    if (!this.#run) return;
    const { from, end, start, duration } = this.#run;
    const share = duration ? Math.max(now - start, 0) / duration : 1;
    if (share >= 1) this.set(end);
    else this.value = from + (end - from) * share;
  }
}
