// Colours as a canvas needs them.

const parsed = new Map();

/** Red, green and blue, from 0 to 255, of any CSS colour. */
export function rgb(colour) {
  if (!parsed.has(colour)) {
    const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    context.fillStyle = colour;
    context.fillRect(0, 0, 1, 1);
    parsed.set(colour, [...context.getImageData(0, 0, 1, 1).data.subarray(0, 3)]);
  }
  return parsed.get(colour);
}

/** A faint mark, such as "no label", stays close to the background in either theme. */
export const colourOf = (mark, theme) => (mark.faint ? theme.faint : mark.colour);
