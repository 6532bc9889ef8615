// Keeps both pictures in view while the page scrolls. They shrink by what has scrolled away, so the tabs never jump.

const HEADER = 48;
const LEAST_HEIGHT = 220;
const STEP = 8;

export default function () {
  const find = (selector) => document.querySelector(selector);
  const main = find('[data-testid="stMain"]');
  const watching = new AbortController();
  let shrunk = 0;

  /** The scroll at which the pictures reach the top, and how much they can give. */
  function room() {
    const [body, above] = [find(".lv-body"), find(".st-key-above-pictures")];
    if (!body || !above || getComputedStyle(find(".st-key-pictures").parentNode).position !== "sticky") return null;
    const start = above.getBoundingClientRect().bottom + main.scrollTop - HEADER;
    return { start, full: body.clientHeight + shrunk, spare: Math.max(0, body.clientHeight + shrunk - LEAST_HEIGHT) };
  }

  function shrink(by, full) {
    const holder = find(".st-key-pictures");
    if (by === shrunk || !holder) return;
    shrunk = by;
    holder.parentNode.style.marginTop = by ? `${by}px` : "";
    if (by) holder.style.setProperty("--lv-height", `${full - by}px`);
    else holder.style.removeProperty("--lv-height");
  }

  function follow() {
    const found = room();
    if (!found) return shrink(0);
    const scrolled = Math.max(0, STEP * Math.ceil((main.scrollTop - found.start) / STEP));
    shrink(Math.min(found.spare, scrolled), found.full);
  }

  function openTab(event) {
    const found = event.target.closest('.st-key-results [role="tab"]') && room();
    if (!found) return;
    // The run's notes, between the pictures and the tabs, slide out of the way.
    const pinned = find(".lv").offsetHeight + shrunk - found.spare;
    const top = main.scrollTop + find(".st-key-results").getBoundingClientRect().top - HEADER - pinned;
    if (main.scrollTop < top) main.scrollTo({ top });
  }

  const options = { signal: watching.signal, passive: true };
  main.addEventListener("scroll", follow, options);
  main.addEventListener("click", openTab, options);
  addEventListener("resize", () => [shrink(0), follow()], options);
  follow();
  return () => [shrink(0), watching.abort()];
}
