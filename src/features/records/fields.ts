import { LRUCache } from "lru-cache";
import { COMPATIBLE } from "../../engine/dialect.js";
import { ImagoError } from "../../base/errors.js";
import { isNCName } from "../../engine/xml/names.js";
import { Namespaces } from "../../engine/xml/namespaces.js";
import type { XmlNode } from "../../engine/xml/node.js";
import { ELEMENT, TEXT, type Tree } from "../../engine/xml/tree.js";
import { CODEPOINT_COLLATION, type StaticContext } from "../../engine/xpath/context.js";
import { XPathError } from "../../engine/xpath/error.js";
import { compileXPath } from "../../engine/xpath/index.js";
import { stringValueOf } from "../../engine/xpath/runtime/items.js";
import { parseXPath } from "../../engine/xpath/syntax/parser.js";
import { type Axis, type Expr, operandsOf } from "../../engine/xpath/syntax/tree.js";
import { XS_NAMESPACE } from "../../engine/xpath/values/atomic-types.js";
import { isNode, type Item, type Sequence } from "../../engine/xpath/values/items.js";
import { parseRecordPath } from "./split/path.js";
import type { Fields, Layout } from "./store.js";

/** The default field for a record that has text of its own. */
const OWN_TEXT = "text";
const INWARD: readonly Axis[] = ["child", "attribute", "self", "descendant", "descendant-or-self", "namespace"];
const STATICS: StaticContext = {
  namespaces: Namespaces.of([["xs", XS_NAMESPACE]]),
  defaultElementNamespace: "",
  baseUri: undefined,
  defaultCollation: CODEPOINT_COLLATION,
  dialect: COMPATIBLE,
  namesAsWritten: true,
};

/** Takes from a record's element what a layout asks for. Both throw IMAGO_RECORDS. */
export interface Extractor {
  /** Undefined if records are numbered. */
  idOf(record: XmlNode): string | undefined;
  fieldsOf(record: XmlNode): Fields;
}

interface LayoutFlags {
  readonly record: string;
  readonly id?: string;
  /** Each as `name=XPATH`. */
  readonly field?: readonly string[];
}

const extractors = new LRUCache<string, Extractor>({ max: 100 });

/** Checks the syntax of every part. */
export function layoutOf({ record, id, field = [] }: LayoutFlags): Layout {
  parseRecordPath(record);
  const fields = new Map<string, string>();
  for (const flag of field) {
    const [, name = "", expression = ""] = /^\s*([^=\s]*)\s*=(.*)$/s.exec(flag) ?? [];
    if (!isNCName(name))
      throw refusal(`"${flag}" is not a field. Write a name, "=" and an XPath, as in city=address/city.`);
    if (fields.has(name)) throw refusal(`the field "${name}" is given twice. Join its XPaths with "|".`);
    fields.set(name, expression.trim());
  }
  const layout = {
    record,
    ...(id !== undefined && { id }),
    ...(fields.size > 0 && { fields: Object.fromEntries(fields) }),
  };
  extractorOf(layout);
  return layout;
}

export function extractorOf(layout: Layout): Extractor {
  const key = JSON.stringify([layout.id, layout.fields]);
  const extractor = extractors.get(key) ?? {
    idOf: layout.id === undefined ? () => undefined : compileId(layout.id),
    fieldsOf: compileFields(Object.entries(layout.fields ?? {})),
  };
  extractors.set(key, extractor);
  return extractor;
}

function refusal(message: string): ImagoError {
  return new ImagoError("IMAGO_RECORDS", message);
}

function compileId(expression: string): Extractor["idOf"] {
  const select = compile(expression, "the id");
  return (record) => {
    const found = select(record);
    // @id finds xml:id too, but means the plain one where there are both.
    const plain = found.length > 1 ? found.filter((item) => !isNode(item) || item.name.prefix === "") : found;
    if (found.length > 1 && plain.length !== 1) {
      throw refusal(`${expression} gives this record ${found.length} ids. Choose one, as in (${expression})[1].`);
    }
    const id = stringValueOf(plain[0]).trim();
    if (id !== "") return id;
    const parts = [
      ...record.attributes().map(({ name }) => `@${name.lexical}`),
      ...record.elements().map(({ name }) => name.lexical),
    ];
    const has = parts.length > 0 ? ` It has ${[...new Set(parts)].slice(0, 12).join(", ")}.` : "";
    throw refusal(
      `this <${record.name.lexical}> has no id at ${expression}.${has} Choose an id that every record has, or none to number the records.`,
    );
  };
}

function compileFields(expressions: [name: string, expression: string][]): Extractor["fieldsOf"] {
  if (expressions.length === 0) return defaultFields;
  const compiled = expressions.map(([name, text]) => ({ name, select: compile(text, `the field "${name}"`) }));
  return (record) => {
    const fields: Fields = Object.create(null);
    for (const { name, select } of compiled)
      fields[name] = select(record)
        .map(valueOf)
        .filter((value) => value !== "");
    return fields;
  };
}

function compile(expression: string, role: string): (record: XmlNode) => Sequence {
  const explained = <Result>(work: () => Result): Result => {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof XPathError)) throw error;
      throw refusal(`${role}, ${expression}, fails: ${error.message}`);
    }
  };
  if (leavesRecord(explained(() => parseXPath(expression, STATICS)))) {
    throw refusal(`${role}, ${expression}, looks outside the record. Start at the record, as in @id or address/city.`);
  }
  const select = explained(() => compileXPath(expression, STATICS));
  return (record) => explained(() => select(record));
}

/** A record is evaluated alone, so such an expression would find nothing, and not say why. */
function leavesRecord(expr: Expr): boolean {
  if (expr.kind === "step") return !INWARD.includes(expr.axis);
  if (expr.kind === "filter") return leavesRecord(expr.base);
  if (expr.kind !== "path") return operandsOf(expr).some(leavesRecord);
  return expr.left.kind === "root"
    ? expr.right.kind === "step" && expr.right.axis === "child"
    : leavesRecord(expr.left);
}

function valueOf(item: Item): string {
  return isNode(item) && item.kind === ELEMENT ? textOf(item.tree, item.index) : stringValueOf(item).trim();
}

function defaultFields({ tree, index }: XmlNode): Fields {
  const fields: Fields = Object.create(null);
  const add = (name: string, value: string): void => {
    if (value !== "") (fields[name] ??= []).push(value);
  };
  let hasOwnText = false;
  for (let node = index + 1, end = tree.end(index); node < end; node = tree.end(node)) {
    const kind = tree.kind(node);
    const { local } = tree.name(node);
    if (node < tree.content(index)) add(local, tree.stringValue(node).trim());
    else if (kind === ELEMENT) add(local, textOf(tree, node) || attributeText(tree, node));
    else if (kind === TEXT) hasOwnText ||= tree.stringValue(node).trim() !== "";
  }
  if (hasOwnText) add(OWN_TEXT, textOf(tree, index));
  return fields;
}

/** What an element such as `<link href="…"/>` says. */
function attributeText(tree: Tree, element: number): string {
  let text = "";
  for (let node = element + 1; node < tree.content(element); node++) text += ` ${tree.stringValue(node)}`;
  return text.trim();
}

/** One tag may stand inside a word, as in `H<sub>2</sub>O`. Two or more, as in `</city><zip>` or `<br/>`, part words. */
function textOf(tree: Tree, element: number): string {
  const [start, end] = [tree.content(element), tree.end(element)];
  if (end - start <= 1) return tree.stringValue(element).trim();
  const pieces: string[] = [];
  let tags = 0;
  let open = element;
  for (let node = start; node < end; node = tree.content(node)) {
    for (; open !== tree.parent(node); open = tree.parent(open)) tags++;
    if (tree.kind(node) === ELEMENT) {
      open = node;
      tags++;
    } else if (tree.kind(node) === TEXT) {
      const text = tree.stringValue(node);
      if (tags > 1 && /\S\S/.test(`${pieces.at(-1)?.at(-1) ?? ""}${text[0]}`)) pieces.push(" ");
      pieces.push(text);
      tags = 0;
    }
  }
  return pieces.join("").trim();
}
