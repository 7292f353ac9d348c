import type { XmlNode } from "../../xml/node.js";
import { DOCUMENT, ELEMENT, TEXT } from "../../xml/tree.js";
import { FN_NAMESPACE } from "../context.js";
import { fail } from "../error.js";
import { doubleToString, parseDouble } from "../values/numbers.js";
import { bracketed, escapeJson, memberOf } from "./syntax.js";

// From the XML representation of JSON to its text (F&O 3.1, 17.5.4).

const ESCAPE = /(\\(?:["\\/bfnrt]|u[\da-fA-F]{4}))/;
const ATTRIBUTES = ["key", "escaped-key", "escaped"];

export function xmlToJson(node: XmlNode, indent: boolean): string {
  const roots = node.kind === DOCUMENT ? membersIn(node) : [node];
  if (roots.length !== 1 || roots[0].kind !== ELEMENT) invalid("it must be one element, or a document that has one.");
  return write(roots[0], indent, 0);
}

function write(element: XmlNode, indent: boolean, depth: number): string {
  const { local, uri, lexical } = element.name;
  if (uri !== FN_NAMESPACE) invalid(`the element ${lexical} is not in the namespace ${FN_NAMESPACE}.`);
  for (const { name } of element.attributes()) {
    const isAllowed = name.uri === "" ? ATTRIBUTES.includes(name.local) : name.uri !== FN_NAMESPACE;
    if (!isAllowed) invalid(`${lexical} cannot have the attribute ${name.lexical}.`);
  }
  if (local === "map") return bracketed("{}", entriesOf(element, indent, depth), indent, depth);
  if (local !== "array") return leaf(element);
  const members = membersIn(element).map((member) => write(member, indent, depth + 1));
  return bracketed("[]", members, indent, depth);
}

function entriesOf(map: XmlNode, indent: boolean, depth: number): string[] {
  const keys = new Set<string>();
  return membersIn(map).map((member) => {
    const text = member.attribute("key") ?? invalid(`${member.name.lexical} is in a map, so it needs a key.`);
    const name = quoted(text, member.attribute("escaped-key"));
    const key = name.includes("\\") ? String(JSON.parse(name)) : text;
    if (keys.has(key)) invalid(`a map has the key ${name} twice.`);
    keys.add(key);
    return memberOf(name, write(member, indent, depth + 1), indent);
  });
}

function membersIn(parent: XmlNode): XmlNode[] {
  return parent.children().filter((child) => {
    const text = child.kind === TEXT ? child.stringValue : "";
    if (/[^ \t\r\n]/.test(text)) invalid(`the text "${text.trim().slice(0, 40)}" stands outside a string.`);
    return child.kind === ELEMENT;
  });
}

function leaf(element: XmlNode): string {
  const { stringValue: text, name } = element;
  if (element.elements().length > 0) invalid(`${name.lexical} cannot hold elements.`);
  switch (name.local) {
    case "string":
      return quoted(text, element.attribute("escaped"));
    case "boolean":
      return String(booleanOf(text));
    case "null":
      return text.trim() === "" ? "null" : invalid(`${name.lexical} cannot hold text.`);
    case "number": {
      const double = parseDouble(text.trim()) ?? Number.NaN;
      return Number.isFinite(double) ? doubleToString(double) : invalid(`"${text}" is not a number that JSON has.`);
    }
    default:
      return invalid(`${name.lexical} is not one of map, array, string, number, boolean and null.`);
  }
}

function quoted(text: string, escaped: string | undefined): string {
  if (escaped === undefined || !booleanOf(escaped)) return `"${escapeJson(text)}"`;
  const pieces = text.split(ESCAPE).map((piece, index) => {
    if (index % 2 === 1) return piece;
    if (piece.includes("\\")) fail("FOJS0007", `"${text}" is marked as escaped, but has an escape that JSON lacks.`);
    return escapeJson(piece);
  });
  return `"${pieces.join("")}"`;
}

function booleanOf(text: string): boolean {
  const value = text.trim();
  if (value === "true" || value === "1") return true;
  return value === "false" || value === "0" ? false : invalid(`"${text}" is neither true nor false.`);
}

function invalid(cause: string): never {
  return fail("FOJS0006", `this XML does not stand for JSON: ${cause}`);
}
