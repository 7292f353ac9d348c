import type { QName } from "../../xml/names.js";
import { XmlNode } from "../../xml/node.js";
import { ATTRIBUTE, ELEMENT, TEXT } from "../../xml/tree.js";
import { fail } from "../../xpath/error.js";
import type { Item, Sequence } from "../../xpath/values/items.js";
import type { Output } from "./output.js";
import { finish } from "./tail-calls.js";
import type { Inherited, Parameters, TemplateMode, Transformation } from "./transformation.js";

// Applying template rules (XSLT 2.0, 6.3, 6.6 and 6.7).

export function parameterKey({ uri, local }: QName): string {
  return `${local} ${uri}`;
}

export function applyTemplates(
  t: Transformation,
  out: Output,
  mode: TemplateMode,
  items: Sequence,
  parameters?: Parameters,
): void {
  const { mode: outerMode, rule: outerRule } = t;
  t.mode = mode;
  for (let at = 0, size = items.length; at < size; at++) {
    const node = items[at];
    if (!(node instanceof XmlNode)) fail("XTTE0520", `templates apply to nodes, but select gives "${String(node)}".`);
    invoke(t, out, mode, mode.find(node, t), node, at + 1, size, parameters);
  }
  t.mode = outerMode;
  t.rule = outerRule;
}

/** Applies templates to one item at most, as a tail call. So recursion along siblings needs no stack. */
export function applyInTail(
  t: Transformation,
  out: Output,
  mode: TemplateMode,
  item: Item | undefined,
  parameters: Parameters | undefined,
  depth: number,
): unknown {
  if (!(item instanceof XmlNode)) return applyTemplates(t, out, mode, item === undefined ? [] : [item], parameters);
  const { mode: outerMode, rule: outerRule } = t;
  t.mode = mode;
  const rule = mode.find(item, t);
  t.rule = rule;
  const rest = rule
    ? rule.template(t, out, item, 1, 1, parameters, depth)
    : invoke(t, out, mode, rule, item, 1, 1, parameters);
  t.mode = outerMode;
  t.rule = outerRule;
  return rest;
}

/** Applies templates to `node()`, or to `@*|node()`. */
export function applyToChildren(
  t: Transformation,
  out: Output,
  mode: TemplateMode,
  { tree, index }: XmlNode,
  withAttributes: boolean,
  parameters?: Parameters,
): void {
  const first = withAttributes ? index + 1 : tree.content(index);
  const end = tree.end(index);
  let size = 0;
  for (let row = first; row < end; row = tree.end(row)) size++;

  const { mode: outerMode, rule: outerRule } = t;
  t.mode = mode;
  for (let row = first, position = 1; row < end; row = tree.end(row), position++) {
    const node = new XmlNode(tree, row);
    invoke(t, out, mode, mode.find(node, t), node, position, size, parameters);
  }
  t.mode = outerMode;
  t.rule = outerRule;
}

/** xsl:apply-imports and xsl:next-match. */
export function applyOverridden(
  t: Transformation,
  out: Output,
  instruction: "apply-imports" | "next-match",
  node: Item | undefined,
  position: number,
  size: number,
  parameters?: Parameters,
): void {
  const { mode, rule: current } = t;
  if (!mode || !current || !(node instanceof XmlNode)) {
    fail("XTDE0560", `xsl:${instruction} needs a current template rule, and xsl:for-each and functions have none.`);
  }
  let rule = instruction === "next-match" ? mode.findNext(current, node, t) : mode.findImported(current, node, t);
  while (current.hasOwnPriority && rule?.template === current.template) rule = mode.findNext(rule, node, t);
  invoke(t, out, mode, rule, node, position, size, parameters);
  t.rule = current;
}

function invoke(
  t: Transformation,
  out: Output,
  mode: TemplateMode,
  rule: Inherited["rule"],
  node: XmlNode,
  position: number,
  size: number,
  parameters: Parameters | undefined,
): void {
  if (rule !== undefined) {
    t.rule = rule;
    const rest = rule.template(t, out, node, position, size, parameters, 0);
    if (rest !== undefined) finish(t, rest);
    return;
  }
  const { tree, index } = node;
  const kind = tree.kind(index);
  if (kind <= ELEMENT)
    applyToChildren(t, out, mode, node, false, t.dialect.builtInRulesPassParameters ? parameters : undefined);
  else if (tree.isRawText(index)) out.rawText(tree.stringValue(index));
  else if (kind === TEXT || kind === ATTRIBUTE) out.text(tree.stringValue(index));
}
