// Holds the newest message on each channel. Channels arrive separately, so that a live frame never resends the graph.

const NEWLINE = 10;
const ARRAYS = { float32: Float32Array, int32: Int32Array, int16: Int16Array, uint8: Uint8Array };

function decode(value) {
  if (Array.isArray(value)) return typeof value[0] === "object" ? value.map(decode) : value;
  if (value === null || typeof value !== "object") return value;
  if (value.base64 !== undefined) {
    const text = atob(value.base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return new ARRAYS[value.type](bytes.buffer);
  }
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, decode(each)]));
}

/** From Streamlit a message comes as a line of heading and then the message, which is read only if it is new. */
function opened(bytes) {
  const read = (part) => JSON.parse(new TextDecoder().decode(part));
  const end = bytes.indexOf(NEWLINE);
  return {
    ...read(bytes.subarray(0, end)),
    get message() {
      return read(bytes.subarray(end));
    },
  };
}

export class Hub {
  messages = {};
  #stamps = {};
  #sentAt = {};
  #listener = () => {};

  post(data) {
    const letter = data instanceof Uint8Array ? opened(data) : data;
    const { channel, stamp, sentAt } = letter;
    if (sentAt < this.#sentAt[channel]) return;
    this.#sentAt[channel] = sentAt;
    if (this.#stamps[channel] === stamp) return;
    this.#stamps[channel] = stamp;
    this.messages[channel] = decode(letter.message);
    this.#listener(channel);
  }

  listen(listener) {
    this.#listener = listener;
    Object.keys(this.messages).forEach(listener);
  }
}
