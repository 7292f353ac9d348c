import { isNCName, type QName, qname } from "../../xml/names.js";
import type { Namespaces } from "../../xml/namespaces.js";
import type { SerializeOptions } from "../../xml/serialize/options.js";
import { splitQName } from "../values/qnames.js";

export type TreeMethod = NonNullable<SerializeOptions["method"]>;
export type Method = TreeMethod | "json" | "adaptive";

/** Serialization 3.1, section 3. What is not said is left out. */
export interface SerializationParameters extends Omit<SerializeOptions, "method"> {
  readonly method?: Method;
  readonly itemSeparator?: string;
  readonly allowDuplicateNames?: boolean;
  readonly jsonNodeOutputMethod?: TreeMethod;
}

const TREE_METHODS = ["xml", "html", "xhtml", "text"] as const;

/** Whether the method writes items as they are, and no tree that is made of them. */
export function isRawMethod(method: Method | undefined): method is "json" | "adaptive" {
  return method === "json" || method === "adaptive";
}

/** A `token` loses the white space around it, and a `text` does not. */
export type ParameterType = "flag" | "standalone" | "text" | "token" | "decimal" | "names" | "method" | "tree-method";

export interface Parameter {
  readonly key: keyof SerializationParameters;
  readonly type: ParameterType;
}

/** All but use-character-maps, which each way of giving parameters spells differently. */
export const PARAMETERS: ReadonlyMap<string, Parameter> = new Map([
  ["allow-duplicate-names", { key: "allowDuplicateNames", type: "flag" }],
  ["byte-order-mark", { key: "byteOrderMark", type: "flag" }],
  ["cdata-section-elements", { key: "cdataSectionElements", type: "names" }],
  ["doctype-public", { key: "doctypePublic", type: "text" }],
  ["doctype-system", { key: "doctypeSystem", type: "text" }],
  ["encoding", { key: "encoding", type: "token" }],
  ["escape-uri-attributes", { key: "escapeUriAttributes", type: "flag" }],
  ["html-version", { key: "htmlVersion", type: "decimal" }],
  ["include-content-type", { key: "includeContentType", type: "flag" }],
  ["indent", { key: "indent", type: "flag" }],
  ["item-separator", { key: "itemSeparator", type: "text" }],
  ["json-node-output-method", { key: "jsonNodeOutputMethod", type: "tree-method" }],
  ["media-type", { key: "mediaType", type: "token" }],
  ["method", { key: "method", type: "method" }],
  ["normalization-form", { key: "normalizationForm", type: "token" }],
  ["omit-xml-declaration", { key: "omitXmlDeclaration", type: "flag" }],
  ["standalone", { key: "standalone", type: "standalone" }],
  ["suppress-indentation", { key: "suppressIndentation", type: "names" }],
  ["undeclare-prefixes", { key: "undeclarePrefixes", type: "flag" }],
  ["version", { key: "version", type: "token" }],
]);

export const YES = ["yes", "true", "1"];
export const YES_OR_NO = [...YES, "no", "false", "0"];

/** Told what a value should have been. */
type Refuse = (expected: string) => never;

/** The value of a parameter that is written as text. */
export function parseParameter(type: ParameterType, text: string, namespaces: Namespaces, refuse: Refuse): unknown {
  const value = text.trim();
  switch (type) {
    case "text":
      return text;
    case "token":
      return value;
    case "flag":
      return YES_OR_NO.includes(value) ? YES.includes(value) : refuse("yes or no");
    case "standalone":
      return value === "omit" ? undefined : parseParameter("flag", value, namespaces, () => refuse("yes, no or omit"));
    case "decimal":
      return /^[-+]?(?:\d+\.?\d*|\.\d+)$/.test(value) ? Number(value) : refuse("a number, such as 5");
    case "names":
      return value === "" ? [] : value.split(/\s+/).map((each) => parseName(each, namespaces, refuse));
    default:
      return methodNamed(parseName(value, namespaces.bind("", ""), refuse), type, refuse);
  }
}

/** Another processor's method, such as saxon:xhtml, is taken by its local name, or else for the default. */
export function methodNamed({ local, uri }: QName, type: ParameterType, refuse: Refuse): Method | undefined {
  const methods: readonly Method[] = type === "method" ? [...TREE_METHODS, "json", "adaptive"] : TREE_METHODS;
  const method = methods.find((each) => each === local);
  return method || uri !== "" ? method : refuse(`one of ${methods.join(", ")}`);
}

function parseName(text: string, namespaces: Namespaces, refuse: Refuse): QName {
  const expanded = /^Q\{([^{}]*)\}(.*)$/.exec(text);
  if (expanded && isNCName(expanded[2])) return qname(expanded[2], expanded[1].trim());
  const parts = splitQName(text);
  const uri = parts && namespaces.uriOf(parts.prefix);
  return parts && uri !== undefined ? qname(parts.local, uri, parts.prefix) : refuse("a name whose prefix is declared");
}

/** Lays parameters over others. Lists of names and character maps add up (XSLT 3.0, 26). */
export function overlay<Base extends SerializationParameters>(base: Base, over: Partial<Base>): Base {
  const names = (key: "cdataSectionElements" | "suppressIndentation") =>
    base[key] && over[key] && { [key]: [...base[key], ...over[key]] };
  const map = base.characterMap &&
    over.characterMap && { characterMap: new Map([...base.characterMap, ...over.characterMap]) };
  return { ...base, ...over, ...names("cdataSectionElements"), ...names("suppressIndentation"), ...map };
}
