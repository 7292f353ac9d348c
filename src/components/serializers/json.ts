import { flag, setting } from "../../config/configuration.js";
import { ImagoError } from "../../base/errors.js";
import { defineSerializer } from "../../pipeline/component.js";
import { rootElement, type XmlNode } from "../../engine/xml/node.js";
import { TEXT } from "../../engine/xml/tree.js";
import { toTree } from "../../engine/xml/xml.js";
import { FN_NAMESPACE } from "../../engine/xpath/context.js";

const DOUBLE = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?([eE][+-]?\d+)?$/;
const ESCAPE_OR_PLAIN = /(\\(?:["\\/bfnrt]|u[\da-fA-F]{4}))|[^\\]+|\\/g;

/** Writes JSON from its XML form (XPath Functions 3.1, 17.5.4). */
export const jsonSerializer = defineSerializer({
  name: "json",
  javaClasses: [],
  serialize(input, step) {
    const root = rootElement(toTree(input));
    if (!root) throw new ImagoError("IMAGO_SERIALIZE", "JSON is written from an element, but the pipeline gave none.");
    const indent = flag(step.parameters.indent ?? setting(step.declaration.configuration, "indent"));
    const body = new TextEncoder().encode(jsonOf(root, indent ? "\n" : ""));
    return { body, contentType: `${(step.mimeType ?? "application/json").split(";")[0]}; charset=UTF-8` };
  },
});

/** `margin` starts a line at this depth. It is empty for JSON on one line. */
function jsonOf(element: XmlNode, margin: string): string {
  const { local, uri } = element.name;
  if (uri !== FN_NAMESPACE) throw invalid(element, `is not in the namespace ${FN_NAMESPACE}`);
  if (local === "map" || local === "array") return collectionOf(element, margin);
  if (element.elements().length > 0) throw invalid(element, "holds an element, as only <map> and <array> may");
  const text = element.stringValue;
  switch (local) {
    case "string":
      return quoted(text, element, "escaped");
    case "number":
      return numberOf(element);
    case "boolean":
      return String(booleanOf(text, element));
    case "null":
      if (text.trim() !== "") throw invalid(element, "must be empty");
      return "null";
    default:
      throw invalid(element, "is none of map, array, string, number, boolean and null");
  }
}

function collectionOf(element: XmlNode, margin: string): string {
  if (element.children().some((child) => child.kind === TEXT && child.stringValue.trim() !== "")) {
    throw invalid(element, "holds text. Put that in a <string>");
  }
  const isMap = element.name.local === "map";
  const inner = margin && `${margin}  `;
  const keys = new Set<string>();
  const members = element.elements().map((member) => {
    const label = isMap ? `${keyOf(member, keys)}:${margin && " "}` : "";
    return inner + label + jsonOf(member, inner);
  });
  const content = members.length > 0 ? members.join(",") + margin : "";
  return isMap ? `{${content}}` : `[${content}]`;
}

function keyOf(member: XmlNode, taken: Set<string>): string {
  const key = member.attribute("key");
  if (key === undefined) throw invalid(member, "is in a <map>, and so needs a key attribute");
  const json = quoted(key, member, "escaped-key");
  const meaning = JSON.parse(json) as string;
  if (taken.has(meaning)) throw invalid(member, "repeats a key of its <map>");
  taken.add(meaning);
  return json;
}

/** The attribute named `marker` says whether the text holds JSON's escapes already. */
function quoted(text: string, element: XmlNode, marker: string): string {
  if (!booleanOf(element.attribute(marker) ?? "false", element)) return `"${escaped(text)}"`;
  const content = text.replace(ESCAPE_OR_PLAIN, (part, sequence?: string) => {
    if (part === "\\")
      throw invalid(element, `is marked ${marker}, but has a backslash that starts no escape`, "FOJS0007");
    return sequence ?? escaped(part);
  });
  return `"${content}"`;
}

function escaped(text: string): string {
  return JSON.stringify(text)
    .slice(1, -1)
    .replaceAll("/", "\\/")
    .replace(/[\x7f-\x9f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Keeps every digit, where the standard would round to a double. */
function numberOf(element: XmlNode): string {
  const parts = DOUBLE.exec(element.stringValue.trim());
  if (!parts) throw invalid(element, `holds "${element.stringValue}", which is no finite number`);
  const [, sign, whole, fraction, exponent = ""] = parts;
  return `${sign === "-" ? sign : ""}${whole.replace(/^0+/, "") || "0"}${fraction ? `.${fraction}` : ""}${exponent}`;
}

function booleanOf(text: string, element: XmlNode): boolean {
  const word = text.trim();
  if (!["true", "false", "1", "0"].includes(word)) throw invalid(element, `has "${text}" in place of true or false`);
  return word === "true" || word === "1";
}

function invalid(element: XmlNode, fault: string, code = "FOJS0006"): ImagoError {
  const key = element.attribute("key");
  const tag = `<${element.name.lexical}${key === undefined ? "" : ` key="${key}"`}>`;
  return new ImagoError("IMAGO_SERIALIZE", `${code} JSON cannot be written: ${tag} ${fault}.`);
}
