import { pipeline } from "node:stream/promises";
import { plainLines } from "../site/logger.js";
import type { SiteOptions } from "../site/options.js";
import { OpenSite } from "../site/site.js";

const MOST_REDIRECTS = 10;

/** Writes one response to standard output, following redirects within the site. False for an error status. */
export async function render(options: SiteOptions, path: string): Promise<boolean> {
  const site = new OpenSite({ ...options, logDestination: plainLines });
  try {
    // Through URL, so that a path may be typed with spaces and accents.
    const { pathname, search } = new URL(`http://site.invalid/${path.replace(/^\/+/, "")}`);
    let response = await site.request({ url: pathname + search });
    for (let hops = 0; hops < MOST_REDIRECTS && response.headers.location?.startsWith("/"); hops++) {
      response = await site.request({ url: response.headers.location.replace(/#.*/, "") });
    }
    if (response.headers.location) site.log.warn(`the page redirects to ${response.headers.location}`);
    const { body } = response;
    await pipeline(Buffer.isBuffer(body) ? [body] : body, process.stdout, { end: false }).catch(ignoreClosedPipe);
    return response.status < 400;
  } finally {
    await site.close();
  }
}

function ignoreClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") throw error;
}
