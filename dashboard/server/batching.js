// A script sends over a hundred messages, and the page is rendered again between any two that come apart.
// Those that come close together are handed to Streamlit in one go, which React renders once.
{
  const [QUIET_MS, LONGEST_MS] = [12, 150];
  const listen = WebSocket.prototype.addEventListener;
  WebSocket.prototype.addEventListener = function (type, listener, options) {
    if (type !== "message") return listen.call(this, type, listener, options);
    const held = [];
    let timer = 0;
    const release = () => held.splice(0).forEach((event) => listener(event));
    const hold = (event) => {
      held.push(event);
      clearTimeout(timer);
      // A hidden tab's timers are slowed down.
      if (document.hidden || event.timeStamp - held[0].timeStamp > LONGEST_MS) release();
      else timer = setTimeout(release, QUIET_MS);
    };
    listen.call(this, "message", hold, options);
    listen.call(this, "close", release, options);
  };
}
