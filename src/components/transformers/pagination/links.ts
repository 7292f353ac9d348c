import { type QName, qname } from "../../../engine/xml/names.js";
import type { Receiver } from "../../../engine/xml/receiver.js";
import type { Rules } from "./pagesheet.js";

/** The page or item that is shown, and the URI that asked for it. */
interface Position {
  readonly current: number;
  readonly total: number;
  readonly uri: string;
}

type Attributes = Record<string, string | number>;

export function pageName(local: string): QName {
  return qname(local, "http://apache.org/cocoon/paginate/1.0", "page");
}

export function writePageLinks(position: Position, { unitLinks, rangeLinks }: Rules, out: Receiver): void {
  const units = Array.from({ length: unitLinks }, (_, index) => index + 1);

  function link(name: string, distance: number, more: Attributes = {}): void {
    const page = position.current + distance;
    writeLink(name, position, page, { ...more, page }, out);
  }

  startPosition("page", position, {}, out);
  for (const range of rangeLinks.toReversed()) link("range-link", -range, { range });
  for (const unit of units.toReversed()) link("link", -unit);
  for (const unit of units) link("link", unit);
  for (const range of rangeLinks) link("range-link", range, { range });
  out.endElement();
}

export function writeItemLinks(position: Position, page: number, out: Receiver): void {
  startPosition("item", position, { page }, out);
  for (const item of [position.current - 1, position.current + 1]) writeLink("link", position, item, {}, out);
  out.endElement();
}

function startPosition(name: string, { current, total, uri }: Position, more: Attributes, out: Receiver): void {
  const at = uri.lastIndexOf(String(current));
  // The number goes with the brackets around it.
  const clean = at < 0 ? uri : uri.slice(0, at - 1) + uri.slice(at + String(current).length + 1);
  start(name, { current, total, "current-uri": uri, "clean-uri": clean, ...more }, out);
}

function writeLink(name: string, position: Position, target: number, more: Attributes, out: Receiver): void {
  if (target < 1 || target > position.total) return;
  start(name, { type: target < position.current ? "prev" : "next", uri: uriOf(target, position), ...more }, out);
  out.endElement();
}

/** Replaces the current number or, where the URI has none, puts `(n)` before its extension. */
function uriOf(target: number, { current, uri }: Position): string {
  const at = uri.lastIndexOf(String(current));
  if (at >= 0) return uri.slice(0, at) + target + uri.slice(at + String(current).length);
  const dot = uri.includes(".") ? uri.lastIndexOf(".") : uri.length;
  return `${uri.slice(0, dot)}(${target})${uri.slice(dot)}`;
}

function start(name: string, attributes: Attributes, out: Receiver): void {
  out.startElement(pageName(name));
  for (const [local, value] of Object.entries(attributes)) out.attribute(qname(local), String(value));
}
