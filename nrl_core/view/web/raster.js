// Crowds of dots and lines, added up pixel by pixel. A canvas path costs a microsecond or more a mark; this, a few
// nanoseconds a pixel. Sums have no order, so no class lies on top of the others.

import { colourOf, rgb } from "./colour.js";

const SUBPIXELS = 4;
/** How opaque the lines may be on average, so that however many there are, the busy places stand out. */
const MEAN_INK = 0.16;
/** How far the thickest part of a crowd goes towards the colour of the text. */
const DEEPEST_SHADE = 0.5;

let scratch = null;

/** Zeroed sums for the screen at `ratio` pixels to the unit, with a border that saves testing each pixel. */
function sumsFor(screen, ratio, channels, border) {
  const [width, height] = [screen.width, screen.height].map((side) => Math.ceil(side * ratio) + 2 * border);
  scratch ??= { canvas: document.createElement("canvas"), sums: new Float32Array(0), image: null };
  if (scratch.sums.length < channels * width * height) scratch.sums = new Float32Array(channels * width * height);
  return { sums: scratch.sums.fill(0, 0, channels * width * height), width, height };
}

/** `fill` writes red, green, blue and opacity for each pixel. */
function lay(context, { width, height }, ratio, border, fill) {
  if (scratch.image?.width !== width || scratch.image.height !== height) {
    Object.assign(scratch.canvas, { width, height });
    scratch.image = new ImageData(width, height);
  }
  fill(scratch.image.data.fill(0));
  scratch.canvas.getContext("2d").putImageData(scratch.image, 0, 0);
  context.drawImage(scratch.canvas, -border / ratio, -border / ratio, width / ratio, height / ratio);
}

/** For each place within a pixel, the pixels that a dot there covers, and by how much. */
function stamps(radius, width) {
  const [reach, soft] = [Math.ceil(radius + 0.5), Math.max(radius, 0.5)];
  return Array.from({ length: SUBPIXELS ** 2 }, (_, place) => {
    const [x, y] = [place % SUBPIXELS, Math.floor(place / SUBPIXELS)].map((each) => (each + 0.5) / SUBPIXELS - 0.5);
    const [offsets, shares] = [[], []];
    for (let down = -reach; down <= reach; down++) {
      for (let across = -reach; across <= reach; across++) {
        const share = Math.min(soft + 0.5 - Math.hypot(across - x, down - y), 1);
        if (share < 0.1) continue;
        offsets.push(4 * (down * width + across));
        shares.push(share * (radius / soft) ** 2);
      }
    }
    return { offsets: Int32Array.from(offsets), shares: Float32Array.from(shares) };
  });
}

/** A pixel takes the mean colour of its dots, and is the more opaque, and then the deeper in shade, the more they are. Hollow dots are faint. */
export function dots(context, screen, rows, style, radius, theme, stride = 1) {
  const { x, y, ratio } = screen;
  const border = Math.ceil(radius * ratio + 0.5);
  const sheet = sumsFor(screen, ratio, 4, border);
  const { sums, width } = sheet;
  const shapes = stamps(radius * ratio, width);
  const colours = Float32Array.from(style.marks.flatMap((mark) => rgb(colourOf(mark, theme))));
  const { codes, hollow } = style;
  const [right, bottom, fine] = [screen.width, screen.height, ratio * SUBPIXELS];
  for (let at = 0; at < rows.length; at += stride) {
    const i = rows[at];
    if (!(x[i] >= 0 && y[i] >= 0 && x[i] < right && y[i] < bottom)) continue;
    const across = (x[i] * fine) | 0;
    const down = (y[i] * fine) | 0;
    const { offsets, shares } = shapes[(down % SUBPIXELS) * SUBPIXELS + (across % SUBPIXELS)];
    const centre = 4 * ((((down / SUBPIXELS) | 0) + border) * width + ((across / SUBPIXELS) | 0) + border);
    const weight = stride * (hollow?.[i] ? 0.3 : 1);
    const red = colours[3 * codes[i]];
    const green = colours[3 * codes[i] + 1];
    const blue = colours[3 * codes[i] + 2];
    for (let tap = 0; tap < offsets.length; tap++) {
      const pixel = centre + offsets[tap];
      const share = weight * shares[tap];
      sums[pixel] += share * red;
      sums[pixel + 1] += share * green;
      sums[pixel + 2] += share * blue;
      sums[pixel + 3] += share;
    }
  }
  // Half opaque at this many dots deep. A dot that is large enough to be seen alone is nearly solid.
  const half = Math.min(0.3 / radius ** 1.5, 1.1);
  const ink = rgb(theme.text);
  lay(context, sheet, ratio, border, (pixels) => {
    for (let pixel = 0; pixel < pixels.length; pixel += 4) {
      const depth = sums[pixel + 3];
      if (!depth) continue;
      const shade = (DEEPEST_SHADE * depth) / (depth + 40 * half);
      for (let channel = 0; channel < 3; channel++) pixels[pixel + channel] = ((1 - shade) * sums[pixel + channel]) / depth + shade * ink[channel];
      pixels[pixel + 3] = (255 * depth) / (depth + half);
    }
  });
}

/** Lines one pixel wide. `pairs` is flat: u, v, u, v, … */
export function threads(context, screen, pairs, colour, alpha) {
  const { x, y, ratio } = screen;
  const sheet = sumsFor(screen, ratio, 1, 1);
  const { sums, width, height } = sheet;
  let inked = 0;
  for (let at = 0; at < pairs.length; at += 2) {
    const left = x[pairs[at]] * ratio + 1;
    const top = y[pairs[at]] * ratio + 1;
    const dx = x[pairs[at + 1]] * ratio + 1 - left;
    const dy = y[pairs[at + 1]] * ratio + 1 - top;
    // The part of the line, from 0 to 1, that lies in view.
    const enter = Math.max(0, ((dx < 0 ? width - 1.5 : 0.5) - left) / dx, ((dy < 0 ? height - 1.5 : 0.5) - top) / dy);
    const leave = Math.min(1, ((dx < 0 ? 0.5 : width - 1.5) - left) / dx, ((dy < 0 ? 0.5 : height - 1.5) - top) / dy);
    if (!(enter < leave)) continue;
    const steps = Math.ceil((leave - enter) * Math.max(Math.abs(dx), Math.abs(dy)));
    // Fixed-point numbers, with 16 bits after the point, are quicker than floats here.
    const stepX = ((dx * (leave - enter) * 65536) / steps) | 0;
    const stepY = ((dy * (leave - enter) * 65536) / steps) | 0;
    let across = ((left + enter * dx) * 65536) | 0;
    let down = ((top + enter * dy) * 65536) | 0;
    for (let step = 0; step < steps; step++) {
      sums[(down >> 16) * width + (across >> 16)]++;
      across = (across + stepX) | 0;
      down = (down + stepY) | 0;
    }
    inked += steps;
  }
  const each = Math.min(alpha, (MEAN_INK * width * height) / inked);
  const [red, green, blue] = rgb(colour);
  lay(context, sheet, ratio, 1, (pixels) => {
    for (let pixel = 0; pixel < width * height; pixel++) {
      const ink = each * sums[pixel];
      if (!ink) continue;
      pixels[4 * pixel] = red;
      pixels[4 * pixel + 1] = green;
      pixels[4 * pixel + 2] = blue;
      pixels[4 * pixel + 3] = Math.max((255 * ink) / (1 + ink), 3);
    }
  });
}
