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
    events.addEventListener("error", ({ target }) => {
      if (target.readyState === EventSource.CLOSED) setTimeout(recover, 250);
    });
  }

  // A browser may close the channel as it follows a link, even one that turns out to be a download, and a proxy does
  // while the server is down. Only a server that has been started again answers that it does not know this visit.
  async function recover() {
    const answer = await fetch(channel, { method: "POST" }).catch(() => {});
    if (answer?.status === 403) location.reload();
    else listen();
  }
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

/** For a page from before the server's start, such as one that the Back button takes from the browser's cache. */
export const OUTDATED_SCRIPT = `if (performance.getEntriesByType("navigation")[0]?.type !== "reload") location.reload();\n`;
