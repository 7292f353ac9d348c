import { unescape as percentDecoded } from "node:querystring";
import { isRemote } from "../base/uri.js";
import { type RequestData, textsOf } from "../pipeline/request.js";
import type { Value } from "./variables.js";

// A client's text is a name, and never a scheme: with src="{1}.xml", /Category:Ferns.html names a file, and
// /cocoon:/draft.html reaches no internal pipeline. Yet a site hands URIs to itself through the same variables: from a
// mount table, a module, or the path of a sub-request. So what counts is whether the client's own request holds it.

/** A scheme with its slashes, and a URL's host. One letter counts, as it does to a URL's parser. */
const START = /^(?:https?:[/\\]*[^/\\?#.:]*|[a-z][a-z0-9+.-]*:\/*)/i;

/** What a URL's parser passes over. */
const IGNORED = /^[\p{Cc} ]+|[\t\n\r]/gu;

/** The scheme that a variable's value has brought to the start of a URI, with what follows it at once. */
export function schemeFromVariable({ text, trusted, pieces = ["", text] }: Value): string | undefined {
  if (trusted) return undefined;
  const start = START.exec(text.replace(IGNORED, ""))?.[0];
  const colon = text.indexOf(":");
  if (start === undefined) return undefined;
  let end = 0;
  const holder = pieces.findIndex((piece) => {
    end += piece.length;
    return colon < end;
  });
  // With {request:scheme}://host, the sitemap itself says that there is a scheme.
  return holder % 2 === 1 ? start : undefined;
}

/** Whether the client wrote `start`. Of its headers and cookies, those count that `readKeys` name. */
export function isFromClient(start: string, client: RequestData, readKeys: Iterable<string>): boolean {
  // The sitemap may have added the slashes or the host.
  const wanted = isRemote(start) ? start : start.replace(/\/+$/, "");
  return textsOf(client, readKeys)
    .flatMap((text) => [text, percentDecoded(text)])
    .some((text) => text.replace(IGNORED, "").includes(wanted));
}
