import { printParseErrorCode, visit } from "jsonc-parser";
import { ImagoError } from "../../base/errors.js";
import { currentLimits, nestedTooDeep } from "../../base/limits.js";
import { TreeBuilder } from "../../engine/xml/builder.js";
import { toXmlCharacters } from "../../engine/xml/legal-text.js";
import { qname } from "../../engine/xml/names.js";
import type { Tree } from "../../engine/xml/tree.js";

const STRICTNESS = "JSON takes only double quotes, and has no comments, no NaN and no comma after the last item.";

const NAMESPACE = "http://www.w3.org/2005/xpath-functions";
const SPECIAL = /[^ -[\]-~\u00a0-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** XPath Functions 3.1, 17.5.3. With `escapes`, special characters are kept as JSON escapes. */
export function jsonToXml(json: string, uri: string, escapes: boolean): Tree {
  const out = TreeBuilder.forInput(uri);
  const deepest = currentLimits()["document-depth"];
  let key: string | undefined;
  let depth = 0;

  /** Gives the text to write, and sets the attribute that says that it holds escapes. */
  function represent(text: string, mark: string): string {
    if (!escapes) return toXmlCharacters(text);
    const escaped = text.replace(SPECIAL, escapeOf);
    if (escaped !== text) out.attribute(qname(mark), "true");
    return escaped;
  }

  function start(local: string): void {
    out.startElement(qname(local, NAMESPACE));
    if (key !== undefined) out.attribute(qname("key"), represent(key, "escaped-key"));
    key = undefined;
  }

  function enter(local: string): void {
    if (++depth > deepest) throw nestedTooDeep({ uri });
    start(local);
  }

  function leave(): void {
    depth--;
    out.endElement();
  }

  visit(
    json,
    {
      onObjectBegin: () => enter("map"),
      onArrayBegin: () => enter("array"),
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(name) {
        key = name;
      },
      onLiteralValue(value: unknown, offset, length) {
        start(value === null ? "null" : typeof value);
        if (typeof value === "string") out.text(represent(value, "escaped"));
        // As written, so that a number keeps its digits.
        else if (value !== null) out.text(json.slice(offset, offset + length));
        out.endElement();
      },
      onError(code, _offset, _length, line, column) {
        const cause = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
        const place = { uri, line: line + 1, column: column + 1 };
        throw new ImagoError("IMAGO_ILL_FORMED", `this is not JSON: ${cause.toLowerCase()}. ${STRICTNESS}`, place);
      },
    },
    { disallowComments: true },
  );
  return out.finish();
}

function escapeOf(character: string): string {
  const short = JSON.stringify(character).slice(1, -1);
  if (short.length === 2) return short;
  return `\\u${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
}
