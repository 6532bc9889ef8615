// Keeps the Back button honest. Streamlit makes an entry each time the address is written, even when the page only
// spells out the one it was given; here each thing that the user does makes one entry at most.
{
  const push = history.pushState.bind(history);
  let hasActed = false;
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (hasActed = true), true);
  history.pushState = (...entry) => {
    if (hasActed) push(...entry);
    else history.replaceState(...entry);
    hasActed = false;
  };
  // Explore and Compare ignore an address that they have just replaced, as a late echo. The mark tells them that it is not.
  addEventListener("popstate", () => {
    hasActed = false;
    const address = new URL(location.href);
    if (!address.searchParams.has("data")) return;
    address.searchParams.set("back", "1");
    history.replaceState(history.state, "", address);
  });
}
