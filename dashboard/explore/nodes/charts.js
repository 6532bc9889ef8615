// Shows the charts that Python drew, and reports the bars that the pointer was dragged across.

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".nrl-charts");
  if (root.markup !== data) root.innerHTML = root.markup = data;
  let first = null;
  let brushed = [];

  function brush(last) {
    if (last?.parentNode !== first.parentNode) return;
    const bars = [...first.parentNode.children];
    const [from, to] = [bars.indexOf(first), bars.indexOf(last)].sort((a, b) => a - b);
    brushed = bars.slice(from, to + 1);
    for (const bar of bars) bar.classList.toggle("nrl-brushed", brushed.includes(bar));
  }

  function report(bars, event) {
    const chart = Number(bars[0].closest("[data-chart]").dataset.chart);
    setTriggerValue("brush", { chart, bins: bars.map((bar) => Number(bar.dataset.bin)), narrows: event.shiftKey });
  }

  root.onpointerdown = (event) => {
    first = event.target.closest("[data-bin]");
    if (!first) return;
    root.setPointerCapture(event.pointerId);
    brush(first);
  };
  root.onpointermove = (event) => first && brush(document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-bin]"));
  root.onpointerup = root.onpointercancel = (event) => {
    if (first && event.type === "pointerup") report(brushed, event);
    for (const bar of brushed) bar.classList.remove("nrl-brushed");
    first = null;
  };
  root.onclick = (event) => {
    const bar = event.target.closest("[data-bin]");
    if (bar && event.detail === 0) report([bar], event); // from the keyboard
  };
}
