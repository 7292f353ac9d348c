import { XALAN } from "../../../engine/dialect.js";
import type { Namespaces } from "../../../engine/xml/namespaces.js";
import { XPathError } from "../../../engine/xpath/error.js";
import { define } from "../../../engine/xpath/functions/definition.js";
import { coreFunctions } from "../../../engine/xpath/functions/index.js";
import { compileXPath } from "../../../engine/xpath/index.js";
import { stringValueOf } from "../../../engine/xpath/runtime/items.js";
import { type Item, isNode, type Sequence } from "../../../engine/xpath/values/items.js";
import { isNumeric, toDouble } from "../../../engine/xpath/values/numbers.js";
import { toItems, valueOfNode } from "./data-tree.js";
import { callMethod } from "./java-methods.js";
import type { Scope } from "./scope.js";
import { isNull, Real } from "./values.js";

/** JXPath calls a method as a function of its owner: `getParameter($cocoon/request, 'tea')`. */
const METHOD_CALL = /(?<![\w:-])(?:[a-z]+[A-Z]\w*|size|length|equals|trim|get)(?=\s*\()/g;
const ROOT_OR_LITERAL = /'[^']*'|"[^"]*"|\/(?<=(?:^|[([,=<>|+]|\s(?:and|or))\s*\/)(?=\p{L})/gu;

function valueOf(item: Item): unknown {
  if (isNode(item)) return valueOfNode(item);
  if (isNumeric(item)) return new Real(toDouble(item));
  return typeof item === "boolean" ? item : stringValueOf(item);
}

/** Several values as a list, one by itself, and none as null. */
export function unwrapped(values: readonly unknown[]): unknown {
  return values.length > 1 ? values : (values[0] ?? null);
}

function distinctMatches(text: string, pattern: RegExp): string[] {
  return [...new Set(text.match(pattern))];
}

/** Gives the values that the path selects. */
export function compileJxPath(text: string, namespaces: Namespaces): (scope: Scope) => readonly unknown[] {
  const code = text.replace(/'[^']*'|"[^"]*"/g, "''");
  const steps = distinctMatches(code, /[\p{L}_](?<=[/@[]\s*.)[\p{L}\d_.-]*/gu);
  const variables = distinctMatches(code, /(?<=\$)[\p{L}_][\p{L}\d_.-]*/gu);
  const functions = distinctMatches(code, METHOD_CALL).map((name) =>
    define(`${name}(item()* [, item()*, item()*]) as item()*`, (...operands: (Sequence | undefined)[]) => {
      const [owner, ...args] = operands.flatMap((items) => (items ? [unwrapped(items.map(valueOf))] : []));
      return toItems(callMethod(owner, name, args), steps);
    }),
  );
  const { namespace } = coreFunctions;
  // The data has one element at its top, which a path from the root does not name.
  const path = text.replace(ROOT_OR_LITERAL, (match) => (match === "/" ? "/*/" : match));
  const xpath = compileXPath(path, { dialect: XALAN, namespaces, variables, functions: [{ namespace, functions }] });
  const lone = /^\s*(?:\$([\w.-]+)|\.)\s*$/.exec(text);

  return (scope) => {
    // A number keeps its own type, which a trip through XPath would make a double.
    if (lone) return [lone[1] ? scope.get(lone[1]) : scope.focus()].flat().filter((value) => !isNull(value));
    const input = { variables: new Map(variables.map((name) => [name, toItems(scope.get(name), steps)])) };
    try {
      // First without the focus, since reading the flow's data keeps the page out of the cache.
      return xpath(undefined, input).map(valueOf);
    } catch (thrown) {
      if (!(thrown instanceof XPathError && thrown.code === "XPDY0002")) throw thrown;
      return xpath(toItems(scope.focus() ?? {}, steps)[0], input).map(valueOf);
    }
  };
}
