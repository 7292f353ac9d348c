import { LRUCache } from "lru-cache";
import { fail } from "../error.js";
import { type DigitPattern, hasDigit, parseDigitPattern } from "./digit-pattern.js";

/** A variable marker such as [MNn,*-3]. */
export interface Marker {
  readonly component: string;
  /** The first presentation modifier, or the component's default. */
  readonly token: string;
  /** Whether the token is N, n or Nn. */
  readonly isName: boolean;
  /** What a token with digits says. That of a fraction is read from right to left. */
  readonly digits: DigitPattern | undefined;
  /** The second: "o" for ordinal, "c" for cardinal, "t" for traditional, "a" for alphabetic. */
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

/** The markers and the literal text of a picture, by F&O 9.8.4.1. */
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

const WIDTH = /^(\*|\d+)(?:-(\*|\d+))?$/;

function parseMarker(text: string, picture: string): Marker {
  const refuse = (fault: string): never => reject(picture, `has [${text}], which ${fault}`);
  // The last comma starts the width. Any other is a grouping separator.
  const [, head = text, width] = /^(.*),(.*)$/.exec(text) ?? [];
  const [, component, token = DEFAULT_TOKENS[component] ?? "1", modifier] =
    /^([YMDdFWwHhPmsfZzCE])(?:(.+?)([atco])?)?$/u.exec(head) ?? refuse("is not a marker like [Y], [M01] or [FNn,*-3]");
  return {
    component,
    token,
    isName: token === "N" || token === "n" || token === "Nn",
    digits: hasDigit(token) ? parseDigitPattern(component === "f" ? reversed(token) : token, refuse) : undefined,
    modifier,
    width: width === undefined ? undefined : parseWidth(width, refuse),
  };
}

function parseWidth(text: string, refuse: (fault: string) => never): Marker["width"] {
  const [, least, most = "*"] = WIDTH.exec(text) ?? refuse("has no width like 2 or *-3 after its comma");
  const width = { minimum: least === "*" ? 1 : Number(least), maximum: most === "*" ? Infinity : Number(most) };
  if (width.minimum < 1 || width.minimum > width.maximum) refuse("has widths that nothing can fit");
  if (width.minimum > WIDEST) refuse(`is wider than ${WIDEST} characters`);
  return width;
}

export function reversed(text: string): string {
  return Array.from(text).reverse().join("");
}

function reject(picture: string, fault: string): never {
  fail("FOFD1340", `the date picture "${picture}" ${fault}`);
}
