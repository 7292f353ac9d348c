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

  const mistakes = JSON.parse(document.currentScript?.dataset.mistakes ?? "[]");
  if (mistakes.length > 0) {
    for (const mistake of mistakes) console.warn(mistake);
    const add = (parent, name, textContent, style) => {
      const element = parent.appendChild(document.createElementNS("http://www.w3.org/1999/xhtml", name));
      element.style.cssText = style;
      return Object.assign(element, { textContent });
    };
    // In a shadow tree, which the page's styles and scripts do not reach.
    const shadow = add(document.documentElement, "imago-mistakes", "", "all: initial").attachShadow({ mode: "open" });
    const panel = add(shadow, "details", "", \`position: fixed; z-index: 2147483647; left: 8px; bottom: 8px;
      max-width: 90vw; max-height: 60vh; overflow: auto; padding: 6px 12px; border: 1px solid #b54708; border-radius: 4px;
      background: #fffaeb; color: #1d2939; font: 14px/1.5 system-ui, sans-serif\`);
    const count = mistakes.length === 1 ? "1 mistake" : mistakes.length + " mistakes";
    add(panel, "summary", count + " in this page's stylesheets", "cursor: pointer");
    for (const mistake of mistakes) add(panel, "pre", mistake, "white-space: pre-wrap");
  }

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
