import { LRUCache } from "lru-cache";
import { fail } from "../error.js";

/** A variable marker such as [MNn,*-3]. */
export interface Marker {
  readonly component: string;
  /** The first presentation modifier, or the component's default. */
  readonly token: string;
  /** The second: "o" for ordinal, "t" for traditional. */
  readonly modifier: string | undefined;
  /** Undefined if there is no width modifier. */
  readonly width: { readonly minimum: number; readonly maximum: number } | undefined;
}

const DEFAULT_TOKENS: Readonly<Record<string, string>> = {
  F: "Nn",
  P: "n",
  C: "Nn",
  E: "N",
  m: "01",
  s: "01",
  Z: "01:01",
  z: "01:01",
};

const WIDEST = 1000;

const pictures = new LRUCache<string, (Marker | string)[]>({ max: 500 });

/** The markers and the literal text of a picture, by XSLT 2.0, section 16.5.1. */
export function parseDatePicture(picture: string): readonly (Marker | string)[] {
  let pieces = pictures.get(picture);
  if (pieces) return pieces;
  pieces = Array.from(picture.matchAll(/\[\[|\]\]|\[([^\]]*)\]|[^[\]]+|./g), ([text, marker]) => {
    if (marker !== undefined) return parseMarker(marker.replace(/\s/g, ""), picture);
    if (text === "[" || text === "]") reject(picture, `has an unmatched "${text}"; double it to write a bracket`);
    return text === "[[" || text === "]]" ? text[0] : text;
  });
  pictures.set(picture, pieces);
  return pieces;
}

function parseMarker(text: string, picture: string): Marker {
  const match = /^([YMDdFWwHhPmsfZzCE])(?:([^,]+?)([ot])?)?(?:,(\*|\d+)(?:-(\*|\d+))?)?$/u.exec(text);
  if (!match) reject(picture, `has [${text}], which is not a marker like [Y], [M01] or [FNn,*-3]`);
  const [, component, token = DEFAULT_TOKENS[component] ?? "1", modifier, least, most = "*"] = match;
  if (least === undefined) return { component, token, modifier, width: undefined };
  const width = { minimum: least === "*" ? 1 : Number(least), maximum: most === "*" ? Infinity : Number(most) };
  if (width.minimum < 1 || width.minimum > width.maximum)
    reject(picture, `has [${text}], whose widths nothing can fit`);
  if (width.minimum > WIDEST) reject(picture, `has [${text}], which is wider than ${WIDEST} characters`);
  return { component, token, modifier, width };
}

function reject(picture: string, fault: string): never {
  fail("XTDE1340", `the date picture "${picture}" ${fault}`);
}
