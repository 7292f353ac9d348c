import type { SiteResponse } from "../site/messages.js";

const MOST_REDIRECTS = 10;

/** Asks for a path as a person types it, and follows redirects within the site. Gives the last answer. */
export async function visit<Reply extends { readonly response: SiteResponse }>(
  typed: string,
  ask: (url: string) => Promise<Reply>,
): Promise<Reply> {
  // An address may be pasted from the browser. URL encodes any spaces and accents.
  const path = typed.replace(/^(?:https?:\/\/[^/?#]*)?\/*/i, "");
  const { pathname, search } = new URL(`http://site.invalid/${path}`);
  let reply = await ask(pathname + search);
  for (let hops = 0; hops < MOST_REDIRECTS && reply.response.headers.location?.startsWith("/"); hops++) {
    reply = await ask(reply.response.headers.location.replace(/#.*/, ""));
  }
  return reply;
}
