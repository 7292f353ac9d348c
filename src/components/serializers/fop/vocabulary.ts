import { type QName, qname } from "../../../engine/xml/names.js";
import type { XmlNode } from "../../../engine/xml/node.js";
import { SVG_NAMESPACE } from "../../../engine/xml/serialize/html-vocabulary.js";

export const FO_NAMESPACE = "http://www.w3.org/1999/XSL/Format";

const XLINK_HREF = qname("href", "http://www.w3.org/1999/xlink", "xlink");
/** What runs code or changes attributes after they have been checked. */
const ACTIVE_ELEMENTS = new Set(["script", "handler", "set", "animate", "foreignObject"]);
const URI_ATTRIBUTES = new Set(["src", "href", "background-image"]);
/** FOP makes the name of a hyphenation file from these. */
const LANGUAGE_ATTRIBUTES = new Set(["language", "country", "script", "lang"]);
/** These colour functions name a profile's file. */
const LOADING_VALUE = /url\s*\(|fop-rgb-/i;

/**
 * - `keep`: FOP opens nothing for it.
 * - `load`: a URI of something that FOP interprets.
 * - `attach`: a URI of bytes that FOP only embeds.
 * - `style`: it may hold CSS's `url()`.
 */
type Treatment = "keep" | "drop" | "load" | "attach" | "style";

export function isActive({ name }: XmlNode): boolean {
  return ACTIVE_ELEMENTS.has(name.local);
}

export function treatmentOf(element: XmlNode, attribute: XmlNode): Treatment {
  const { local, lexical } = attribute.name;
  const value = attribute.stringValue;
  if (lexical === "xml:base") return "drop";
  if (LANGUAGE_ATTRIBUTES.has(local)) return /^[\w-]*$/.test(value) ? "keep" : "drop";
  // Links, which the reader follows and FOP does not.
  if (local === "external-destination" || (local === "href" && element.name.local === "a")) return "keep";
  if (local === "background-image" && ["none", "inherit", ""].includes(value.trim())) return "keep";
  if (local === "href" && value.startsWith("#")) return "keep";
  if (URI_ATTRIBUTES.has(local)) return element.name.local === "embedded-file" ? "attach" : "load";
  if (URI_ATTRIBUTES.has(local.split(".")[0]) || /fop-rgb-/i.test(value)) return "drop";
  if (element.name.uri !== FO_NAMESPACE) return "style";
  return LOADING_VALUE.test(value) ? "drop" : "keep";
}

/** FOP's SVG renderer knows only xlink:href. SVG 2's plain href outranks that, which then gets no name. */
export function nameForBatik(element: XmlNode, { name }: XmlNode): QName | undefined {
  if (name.local !== "href" || element.name.uri !== SVG_NAMESPACE) return name;
  if (name.uri === "") return XLINK_HREF;
  return element.attribute("href") === undefined ? name : undefined;
}

/** By their first bytes. None of them can be read as XML, and none refers to another file. */
const BINARY_FORMATS: readonly [extension: string, start: RegExp][] = [
  ["png", /^89504e47/],
  ["jpg", /^ffd8ff/],
  ["gif", /^47494638/],
  ["tif", /^(?:49492a00|4d4d002a)/],
  ["bmp", /^424d/],
  ["eps", /^(?:25215053|c5d0d3c6)/],
  ["wmf", /^d7cdc69a/],
  ["emf", /^01000000/],
  ["ttf", /^(?:00010000|74727565|4f54544f)/],
  // A size, a class of device in lower-case letters, and "acsp".
  ["icc", /^00(?!3c).{22}(?:[67].){4}.{40}61637370/],
];

export function binaryExtension(bytes: Uint8Array): string | undefined {
  const start = Buffer.from(bytes.subarray(0, 40)).toString("hex");
  return BINARY_FORMATS.find(([, pattern]) => pattern.test(start))?.[0];
}
