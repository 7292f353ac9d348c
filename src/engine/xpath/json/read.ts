import { printParseErrorCode, visit } from "jsonc-parser";
import { currentLimits } from "../../../base/limits.js";
import { toXmlCharacters } from "../../xml/legal-text.js";
import { fail } from "../error.js";
import { escapeOf } from "./syntax.js";

const STRICTNESS = "JSON takes only double quotes, and has no comments, no NaN and no comma after the last item.";
const NOT_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
/** F&O 3.1, 17.5.1: controls, the backslash, and what XML cannot hold. */
const SPECIAL = /[^ -[\]-~\u00a0-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** Each value comes with its key, if it is in an object. */
export interface JsonReceiver {
  start(kind: "map" | "array", key: string | undefined): void;
  end(): void;
  /** A number is as it is written, so that it keeps its digits. Null has no text. */
  leaf(kind: "string" | "number" | "boolean" | "null", text: string, key: string | undefined): void;
}

export interface JsonOptions {
  /** Allows comments, and a comma after the last item. */
  readonly liberal?: boolean;
  /** Under any other value than these two, the receiver gets every member. */
  readonly duplicates?: "reject" | "use-first" | "use-last" | "retain";
  /** Special characters are given as JSON's escapes. */
  readonly escape?: boolean;
  /** Gives the text for the escape of a character that XML cannot hold. The default is U+FFFD. */
  readonly fallback?: (escape: string) => string;
  readonly onError: (message: string, place: { line: number; column: number }) => never;
  readonly onTooDeep: () => never;
}

export function readJson(json: string, out: JsonReceiver, options: JsonOptions): void {
  const { liberal = false, duplicates } = options;
  const checksKeys = duplicates === "reject" || duplicates === "use-first";
  const deepest = currentLimits()["document-depth"];
  /** For each open object or array, the keys that it has had. */
  const open: (Set<string> | undefined)[] = [];
  let key: string | undefined;
  /** The depth of the object whose present member is left out. */
  let skipped = Number.POSITIVE_INFINITY;

  function start(kind: "map" | "array"): void {
    if (open.length < skipped) out.start(kind, key);
    key = undefined;
    if (open.push(checksKeys && kind === "map" ? new Set() : undefined) > deepest) options.onTooDeep();
  }

  function end(): void {
    open.pop();
    if (open.length < skipped) out.end();
    endValue();
  }

  function endValue(): void {
    key = undefined;
    if (open.length === skipped) skipped = Number.POSITIVE_INFINITY;
  }

  visit(
    json,
    {
      onObjectBegin: () => start("map"),
      onArrayBegin: () => start("array"),
      onObjectEnd: end,
      onArrayEnd: end,
      onObjectProperty(name) {
        key = represent(name, options);
        const keys = open.at(-1);
        if (keys?.has(key)) {
          if (duplicates === "reject") fail("FOJS0003", `an object has the key "${key}" twice.`);
          skipped = Math.min(skipped, open.length);
        }
        keys?.add(key);
      },
      onLiteralValue(value: string | number | boolean | null, offset, length) {
        if (open.length >= skipped) return endValue();
        if (typeof value === "string") out.leaf("string", represent(value, options), key);
        else if (value === null) out.leaf("null", "", key);
        else out.leaf(typeof value === "number" ? "number" : "boolean", json.slice(offset, offset + length), key);
        endValue();
      },
      onError(code, _offset, _length, line, column) {
        const cause = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
        options.onError(`${cause.toLowerCase()}. ${STRICTNESS}`, { line: line + 1, column: column + 1 });
      },
    },
    { disallowComments: !liberal, allowTrailingComma: liberal },
  );
}

function represent(text: string, options: JsonOptions): string {
  const { fallback } = options;
  if (options.escape) return text.replace(SPECIAL, escapeOf);
  return fallback ? text.replace(NOT_XML, (character) => fallback(escapeOf(character))) : toXmlCharacters(text);
}
