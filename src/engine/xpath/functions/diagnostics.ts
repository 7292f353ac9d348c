import type { DynamicContext } from "../context.js";
import { XPathError } from "../error.js";
import { describe, stringValueOf } from "../runtime/items.js";
import { FunctionItem, type Sequence } from "../values/items.js";
import type { QNameValue } from "../values/qnames.js";
import { define, type FunctionDefinition } from "./definition.js";

// F&O 3: fn:error and fn:trace.

function error(code?: QNameValue, description = "error() was called.", value?: Sequence): never {
  throw new XPathError(code?.name ?? "FOER0000", description, value);
}

function trace(dynamic: DynamicContext, items: Sequence, label?: string): Sequence {
  const shown = items.map((item) => (item instanceof FunctionItem ? describe(item) : stringValueOf(item)));
  dynamic.message((label === undefined ? "" : `${label}: `) + (items.length === 0 ? "()" : shown.join(", ")));
  return items;
}

export const diagnosticFunctions: readonly FunctionDefinition[] = [
  define("error([xs:QName?, xs:string, item()*]) as item()*", error),
  define("trace(item()* [, xs:string]) as item()*", trace, { needs: ["dynamic"] }),
];
