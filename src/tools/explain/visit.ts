import type { SiteRequest, SiteResponse } from "../../site/messages.js";

const MOST_REDIRECTS = 10;
const NO_ORIGIN = "http://site.invalid";
/** Browsers hide the scheme. Without it, only a port tells a host from a folder. */
const HOST_AND_PORT = /^(?:[\w.-]+|\[[\da-f:]+\]):\d+(?:[/?#]|$)/i;

/** Where a site is served. */
interface Home {
  readonly origin: string;
  readonly basePath: string;
}

/**
 * Asks for a path or a whole address as a person types it, and follows redirects within the site. Gives the last
 * answer. `ask` gets each request, and its whole address.
 */
export async function visit<Reply extends { readonly response: SiteResponse }>(
  typed: string,
  ask: (request: SiteRequest, address: URL) => Promise<Reply>,
  home: Home = { origin: NO_ORIGIN, basePath: "" },
): Promise<Reply> {
  const asked = new Set<string>();
  let address = addressOf(typed.trim(), home);
  for (;;) {
    address.hash = "";
    asked.add(address.href);
    const host = address.origin === NO_ORIGIN ? {} : { host: address.host };
    const reply = await ask({ url: address.pathname + address.search, headers: host }, address);
    const { status, headers, body } = reply.response;
    const next = status >= 300 && status < 400 && headers.location ? URL.parse(headers.location, address.href) : null;
    if (next?.host !== address.host || !isUnder(home.basePath, next)) return reply;
    if (asked.has(next.href.replace(/#.*/, "")) || asked.size > MOST_REDIRECTS) return reply;
    if (!Buffer.isBuffer(body)) body.destroy();
    address = next;
  }
}

/** URL encodes any spaces and accents. The base path may have been left out. */
function addressOf(typed: string, { origin, basePath }: Home): URL {
  const whole = HOST_AND_PORT.test(typed) ? `${new URL(origin).protocol}//${typed}` : typed;
  const pasted = /^https?:\/\//i.test(whole) ? URL.parse(whole) : null;
  const address = pasted ?? new URL(`${origin}/${typed.replace(/^\/+/, "")}`);
  if (!isUnder(basePath, address)) address.pathname = encodeURI(basePath) + address.pathname;
  return address;
}

function isUnder(basePath: string, { pathname }: URL): boolean {
  return `${pathname}/`.startsWith(`${encodeURI(basePath)}/`);
}
