import type { DynamicContext } from "../context.js";
import { fail } from "../error.js";
import { stringValueOf } from "../runtime/items.js";
import type { Sequence, TypedValue } from "../values/items.js";
import { define, type FunctionDefinition } from "./definition.js";

// F&O 3 and 4: fn:error and fn:trace.

function error(code?: TypedValue, description = "error() was called."): never {
  return fail(code?.toString().split(":").at(-1) ?? "FOER0000", description);
}

function trace(dynamic: DynamicContext, items: Sequence, label: string): Sequence {
  dynamic.message(`${label}: ${items.length === 0 ? "()" : items.map(stringValueOf).join(", ")}`);
  return items;
}

export const diagnosticFunctions: readonly FunctionDefinition[] = [
  define("error([xs:QName]) as item()*", error),
  define("error(xs:QName?, xs:string [, item()*]) as item()*", error),
  define("trace(item()*, xs:string) as item()*", trace, { needs: ["dynamic"] }),
];
