/** What runs in a page. `channel` is the path at which this one visit of it is watched. */
export function clientScript(channel: string): string {
  return `(() => {
  const channel = location.origin + ${JSON.stringify(channel)};
  let events;

  // A browser has only six connections for a host, so a hidden tab gives its own up, and catches up when it is shown.
  function listen() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(channel);
    events.addEventListener("change", () => location.reload());
    events.addEventListener("error", (event) => {
      // The server answers but does not know this visit: it has been started again.
      if (event.target.readyState === EventSource.CLOSED && !leaving) location.reload();
    });
  }
  let leaving = false;
  addEventListener("beforeunload", () => (leaving = true));
  addEventListener("pageshow", () => (leaving = false));
  document.addEventListener("visibilitychange", listen);
  listen();

  // Frames reload themselves.
  new PerformanceObserver((entries) => {
    const used = entries
      .getEntries()
      .filter(({ name, initiatorType }) => name !== channel && !/^i?frame$/.test(initiatorType))
      .map(({ name }) => new URL(name))
      .filter(({ origin }) => origin === location.origin)
      .map(({ pathname, search }) => pathname + search);
    if (used.length > 0) fetch(channel, { method: "POST", body: used.join("\\n") }).catch(() => {});
  }).observe({ type: "resource", buffered: true });
})();
`;
}
