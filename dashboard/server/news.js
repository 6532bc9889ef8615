// Asks the server for news until the next script takes over: letters for the linked view, and a call to draw the page again.

const NO_CONTENT = 204;
const SEPARATOR = 0;
const RETRY_SECONDS = 1.5;

const followed = new Set();
const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

async function deliver(bytes, view) {
  for (let start = 0; start < bytes.length; ) {
    const found = bytes.indexOf(SEPARATOR, start);
    const end = found < 0 ? bytes.length : found;
    (await import(new URL(view, location.href))).feed({ data: bytes.subarray(start, end) });
    start = end + 1;
  }
}

async function follow({ address, pause, view }, wake) {
  for (let seconds = pause; ; ) {
    await sleep(seconds);
    seconds = RETRY_SECONDS;
    try {
      const answer = await fetch(address);
      if (answer.status === NO_CONTENT) return;
      if (!answer.ok) continue;
      await deliver(new Uint8Array(await answer.arrayBuffer()), view);
      // The call is repeated until a script has started, in case the socket was down.
      if (answer.headers.has("x-page-due")) wake();
      else seconds = pause;
    } catch {
      // The server is out of reach, which the page says already.
    }
  }
}

let setTrigger = () => {};

export default function ({ data, setTriggerValue }) {
  setTrigger = setTriggerValue;
  if (followed.has(data.address)) return;
  followed.add(data.address);
  follow(data, () => setTrigger("due", true)).finally(() => followed.delete(data.address));
}
