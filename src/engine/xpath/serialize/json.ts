import { XmlNode } from "../../xml/node.js";
import { charsetNamed } from "../../xml/serialize/charset.js";
import { Mapping } from "../../xml/serialize/mapping-sink.js";
import { bracketed, escapeJson, memberOf, unicodeEscape } from "../json/syntax.js";
import { ArrayItem } from "../values/arrays.js";
import { stringOf } from "../values/cast.js";
import { isAtomic, type Sequence } from "../values/items.js";
import { MapItem } from "../values/maps.js";
import { isNumeric } from "../values/numbers.js";
import { refuse } from "./error.js";
import type { SerializationParameters } from "./parameters.js";

export type NodeSerializer = (nodes: Sequence, parameters: SerializationParameters) => string;

/** The json method (Serialization 3.1, 9). */
export function jsonText(value: Sequence, parameters: SerializationParameters, serializeNode: NodeSerializer): string {
  const { allowDuplicateNames, jsonNodeOutputMethod: method, indent = false } = parameters;
  const charset = charsetNamed(parameters.encoding);
  const mapping = new Mapping(parameters);
  const encodable = (character: string): string =>
    charset.has(character.codePointAt(0) ?? 0) ? character : unicodeEscape(character);

  function quoted(text: string): string {
    let written = "";
    mapping.apply(text, (piece, isMapped) => {
      written += isMapped ? piece : escapeJson(piece).replace(/[^ -~]/gu, encodable);
    });
    return `"${written}"`;
  }

  function membersOf(map: MapItem, depth: number): string[] {
    const names = new Set<string>();
    return map.entries().map((entry) => {
      const name = stringOf(entry.key);
      if (names.has(name) && !allowDuplicateNames) {
        refuse("SERE0022", `two keys of a map are both written "${name}". To write both, set allow-duplicate-names.`);
      }
      names.add(name);
      return memberOf(quoted(name), write(entry.value, depth + 1), indent);
    });
  }

  function write(items: Sequence, depth: number): string {
    if (items.length === 0) return "null";
    if (items.length > 1) refuse("SERE0023", `JSON has no sequence of ${items.length} items. Put them in an array.`);
    const [item] = items;
    if (item instanceof XmlNode) return quoted(serializeNode(items, { method, omitXmlDeclaration: true }));
    if (item instanceof MapItem) return bracketed("{}", membersOf(item, depth), indent, depth);
    if (item instanceof ArrayItem) {
      const members = item.members.map((member) => write(member, depth + 1));
      return bracketed("[]", members, indent, depth);
    }
    if (!isAtomic(item)) return refuse("SERE0021", "a function cannot be written as JSON.");
    const text = stringOf(item);
    if (!isNumeric(item)) return typeof item === "boolean" ? text : quoted(text);
    return /INF|NaN/.test(text) ? refuse("SERE0020", `JSON has no number ${text}.`) : text;
  }

  return write(value, 0);
}
