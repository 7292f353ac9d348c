import { LRUCache } from "lru-cache";
import { ImagoError } from "../../../base/errors.js";
import type { Namespaces } from "../../../engine/xml/namespaces.js";
import { XPathError } from "../../../engine/xpath/error.js";
import { compileJexl } from "./jexl.js";
import { compileJxPath, unwrapped } from "./jxpath.js";
import type { Scope } from "./scope.js";
import { isNodeList, itemsOf, reject, textOf } from "./values.js";

/** A `${…}`, a `#{…}`, or the text between them. */
export interface Part {
  value(scope: Scope): unknown;
  /** What is written or tested. Of the data that a JXPath selects, that is the first. */
  shown(scope: Scope): unknown;
  items(scope: Scope): readonly unknown[];
}

function partOf(value: Part["value"]): Part {
  return { value, shown: value, items: (scope) => itemsOf(value(scope)) };
}

/** Has errors quote the expression. */
function quoting<Result>(source: string, work: () => Result): Result {
  try {
    return work();
  } catch (thrown) {
    if (thrown instanceof ImagoError) throw new ImagoError(thrown.code, `in ${source}: ${thrown.message}`);
    if (thrown instanceof XPathError) reject(`in ${source}: ${thrown.message}`);
    if (thrown instanceof RangeError) throw new ImagoError("IMAGO_LIMIT", `${source} is too large or too deep.`);
    throw thrown;
  }
}

function compilePart(source: string, namespaces: Namespaces): Part {
  const code = source.slice(2, -1).replace(/\\(.)/gs, "$1");
  if (source.startsWith("$")) {
    const evaluate = quoting(source, () => compileJexl(code));
    return partOf((scope) => quoting(source, () => evaluate(scope)));
  }
  const select = quoting(source, () => compileJxPath(code, namespaces));
  const items = (scope: Scope) => quoting(source, () => select(scope));
  return {
    items,
    value: (scope) => unwrapped(items(scope)),
    shown(scope) {
      const values = items(scope);
      return isNodeList(values) ? values : values[0];
    },
  };
}

function compileParts(text: string, namespaces: Namespaces): Part[] {
  // The pieces come in threes: text, an expression and its closing brace.
  return text.split(/([$#]\{(?:\\.|[^\\}])*)(\}?)/s).flatMap((piece, index, pieces) => {
    if (index % 3 === 0) return piece === "" ? [] : [partOf(() => piece)];
    if (index % 3 === 2) return [];
    if (!pieces[index + 1]) reject(`an expression in "${(pieces[index - 1] + piece).trim()}" has no closing "}".`);
    return [compilePart(`${piece}}`, namespaces)];
  });
}

const compiled = new LRUCache<string, { namespaces: Namespaces; parts: Part[] }>({ max: 5000 });

export function partsOf(text: string, namespaces: Namespaces): readonly Part[] {
  if (!text.includes("{")) return [partOf(() => text)];
  let entry = compiled.get(text);
  if (!entry || (text.includes("#{") && entry.namespaces !== namespaces)) {
    compiled.set(text, (entry = { namespaces, parts: compileParts(text, namespaces) }));
  }
  return entry.parts;
}

/** An attribute's value. One expression by itself keeps its type; anything else is text. */
export function expressionOf(text: string, namespaces: Namespaces): Part {
  const parts = partsOf(text, namespaces);
  return parts.length === 1 ? parts[0] : partOf((scope) => parts.map((part) => textOf(part.shown(scope))).join(""));
}
