import type { QName } from "../../xml/names.js";
import { XmlNode } from "../../xml/node.js";
import { charsetNamed } from "../../xml/serialize/charset.js";
import { XML_1_0 } from "../../xml/serialize/escaping.js";
import { MappingSink } from "../../xml/serialize/mapping-sink.js";
import { ATTRIBUTE, NAMESPACE } from "../../xml/tree.js";
import { FN_NAMESPACE } from "../context.js";
import { ArrayItem } from "../values/arrays.js";
import { type AtomicType, XS_NAMESPACE, xs } from "../values/atomic-types.js";
import { stringOf } from "../values/cast.js";
import { type Atomic, type Item, isAtomic, type Sequence, typeOf } from "../values/items.js";
import { MapItem } from "../values/maps.js";
import { QNameValue } from "../values/qnames.js";
import type { NodeSerializer } from "./json.js";
import type { SerializationParameters } from "./parameters.js";

const PREFIXES = new Map([
  [FN_NAMESPACE, "fn"],
  [XS_NAMESPACE, "xs"],
  ...["math", "map", "array"].map((prefix) => [`${FN_NAMESPACE}/${prefix}`, prefix] as const),
]);

/** The adaptive method (Serialization 3.1, 10), which writes any value much as XPath spells it. */
export function adaptiveText(
  value: Sequence,
  parameters: SerializationParameters,
  serializeNode: NodeSerializer,
): string {
  const { encoding, characterMap, normalizationForm } = parameters;

  function quoted(text: string): string {
    const literal = text.replaceAll('"', '""');
    if (!characterMap && !normalizationForm) return `"${literal}"`;
    return `"${serializeNode([literal], { method: "text", characterMap, normalizationForm })}"`;
  }

  function node(item: XmlNode): string {
    const { kind, name } = item;
    if (kind !== ATTRIBUTE && kind !== NAMESPACE) {
      return serializeNode([item], { ...parameters, method: "xml", substitutes: true });
    }
    const sink = new MappingSink(charsetNamed(encoding), { characterMap, normalizationForm });
    sink.content(item.stringValue, XML_1_0.attribute);
    const attribute = kind === ATTRIBUTE ? name.lexical : `xmlns${name.local && ":"}${name.local}`;
    return `${attribute}="${sink.finish().toString()}"`;
  }

  function atomic(item: Atomic): string {
    if (typeof item === "boolean") return `${item}()`;
    if (typeof item === "number" && Number.isFinite(item)) return scientific(item);
    if (item instanceof QNameValue) return expanded(item.name);
    const type = primitiveOf(typeOf(item));
    const text = stringOf(item);
    if (type === xs.decimal || type === xs.double) return text;
    const isText = type === xs.string || type === xs.untypedAtomic || type === xs.anyURI;
    return isText ? quoted(text) : `xs:${type.name}(${quoted(text)})`;
  }

  function member(items: Sequence): string {
    return items.length === 1 ? write(items[0]) : `(${items.map(write).join()})`;
  }

  function write(item: Item): string {
    if (item instanceof XmlNode) return node(item);
    if (isAtomic(item)) return atomic(item);
    if (item instanceof ArrayItem) return `[${item.members.map(member).join()}]`;
    if (!(item instanceof MapItem)) return `${functionName(item.name)}#${item.arity}`;
    const entries = item.entries().map((entry) => `${atomic(entry.key)}:${member(entry.value)}`);
    return `map{${entries.join()}}`;
  }

  return value.map(write).join(parameters.itemSeparator ?? "\n");
}

function scientific(double: number): string {
  const [digits, exponent] = double.toExponential().split("e");
  return `${Object.is(double, -0) ? "-" : ""}${digits}${digits.includes(".") ? "" : ".0"}e${Number(exponent)}`;
}

function primitiveOf(type: AtomicType): AtomicType {
  const { base } = type;
  return base === undefined || base === xs.anyAtomicType || base === xs.numeric ? type : primitiveOf(base);
}

function expanded({ uri, local }: QName): string {
  return `Q{${uri}}${local}`;
}

function functionName(name: QName | undefined): string {
  if (name === undefined) return "(anonymous-function)";
  const prefix = PREFIXES.get(name.uri);
  return prefix ? `${prefix}:${name.local}` : expanded(name);
}
