import { readFileSync, statSync } from "node:fs";
import type { Location } from "../../base/errors.js";
import type { SiteFiles } from "../../sources/sources.js";
import { pathOfUri } from "../../base/uri.js";
import { decodeXml } from "../../engine/xml/decode.js";

/** Of a longer line, only this much around the column is shown. */
const WIDTH = 100;

type Read = (uri: string) => Uint8Array | undefined;
type SiteWithFiles = { readonly services: { readonly files: SiteFiles } };

/** The line of a place, with its number and a caret under the column. Nothing for a file that sources may not read. */
export function excerptOf(location: Location, site: SiteWithFiles): string | undefined {
  return excerptFrom(location, (uri) => {
    const path = site.services.files.guard.forReading(pathOfUri(uri));
    return statSync(path).isFile() ? readFileSync(path) : undefined;
  });
}

/** The same without a site. */
export function excerptFrom({ uri, line, column }: Location, read: Read): string | undefined {
  if (line === undefined) return undefined;
  const whole = textOf(uri, read)?.split(/\r\n?|\n/)[line - 1];
  if (!whole?.trim()) return undefined;
  const indent = whole.search(/\S/);
  const at = Math.max(indent, (column ?? 0) - 1);
  const start = Math.max(indent, Math.min(at - WIDTH / 2, whole.length - WIDTH));
  const before = start > indent ? "…" : "";
  const after = whole.length > start + WIDTH ? "…" : "";
  // Control characters would move the caret, or command the terminal.
  const shown = whole.slice(start, start + WIDTH).replace(/\p{Cc}/gu, " ");
  const numbered = `${line} | ${before}${shown.trimEnd()}${after}`;
  if (column === undefined) return numbered;
  return `${numbered}\n${" ".repeat(String(line).length)} | ${" ".repeat(before.length + at - start)}^`;
}

function textOf(uri: string, read: Read): string | undefined {
  try {
    const bytes = read(uri);
    return bytes && decodeXml(bytes, uri);
  } catch {
    // It is no file, or is refused, gone or undecodable. The error that wants the excerpt says enough.
    return undefined;
  }
}
