import type { XmlNode } from "../../xml/node.js";
import { effectiveBoolean, stringValueOf } from "../../xpath/runtime/items.js";
import { splitTemplate } from "./braces.js";
import { Place } from "./place.js";
import { changesScope, type Scope } from "./scope.js";
import { evaluateStatic } from "./static-expressions.js";
import { STANDARD_ATTRIBUTES, syntaxOf } from "./syntax.js";

/** The first bears on every other expression, and the second decides whether the others are evaluated at all. */
const EARLY = ["xpath-default-namespace", "use-when"];

/** A module repeats its conditions. */
const conditions = new WeakMap<Scope, Map<string, boolean>>();

/** Section 3.13: the element with the values of its shadow attributes, or undefined if use-when excludes it. */
export function preprocess(node: Pick<XmlNode, "tree" | "index">, outer: Scope): Place | undefined {
  const element = new Place(node.tree, node.index);
  const shadowed = shadowedNames(element);
  for (const name of shadowed) if (EARLY.includes(name)) settle(element, name, outer);
  if (!isUsed(element, outer)) return undefined;
  for (const name of shadowed) if (!EARLY.includes(name)) settle(element, name, outer);
  return element;
}

function shadowedNames(element: Place): string[] {
  const { tree, index } = element;
  const names: string[] = [];
  for (let attribute = index + 1, end = tree.content(index); attribute < end; attribute++) {
    const { uri, local } = tree.name(attribute);
    if (uri !== "" || !local.startsWith("_")) continue;
    const name = local.slice(1);
    const allowed = syntaxOf(element.name)?.attributes;
    if (allowed && (allowed.has(name) || STANDARD_ATTRIBUTES.has(name))) names.push(name);
  }
  return names.length > 1 ? names.sort((a, b) => Number(b === EARLY[0]) - Number(a === EARLY[0])) : names;
}

function settle(element: Place, name: string, outer: Scope): void {
  outer.reading.needsSaxon();
  const parts = splitTemplate(element.attribute(`_${name}`) ?? "", (code, message) => element.fail(code, message));
  const texts = parts.map((part) =>
    typeof part === "string"
      ? part
      : evaluateStatic(`string-join(for $item in data((${part.source})) return string($item), " ")`, element, outer)[0],
  );
  element.shadows = new Map(element.shadows).set(name, texts.map(stringValueOf).join(""));
}

function isUsed(element: Place, outer: Scope): boolean {
  const condition = element.standard("use-when");
  if (condition === undefined) return true;
  const evaluate = () => element.attempt(() => effectiveBoolean(evaluateStatic(condition, element, outer)));
  if (changesScope(element, outer)) return evaluate();
  const known = conditions.get(outer) ?? new Map<string, boolean>();
  const isTrue = known.get(condition) ?? evaluate();
  conditions.set(outer, known.set(condition, isTrue));
  return isTrue;
}
