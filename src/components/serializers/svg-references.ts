import { lookup } from "mime-types";
import { ImagoError, isNotFound, isUnavailable } from "../../errors.js";
import type { Context } from "../../pipeline/context.js";
import type { Content } from "../../sources/source.js";
import { type QName, qname } from "../../xml/names.js";
import { XmlNode } from "../../xml/node.js";
import { parseXml } from "../../xml/parse.js";
import type { Receiver } from "../../xml/receiver.js";
import { serializeXml } from "../../xml/serialize/index.js";
import { ATTRIBUTE, PROCESSING_INSTRUCTION } from "../../xml/tree.js";
import { checkPixels } from "../picture-limit.js";

const LOADING_ELEMENTS = new Set(["image", "feImage", "use"]);
const LOADS_NOTHING = /^(?:#|data:|$)/i;
const CSS_LINK = /^(?=.*\btype\s*=\s*["']text\/css["']).*\bhref\s*=\s*(["'])(.*?)\1/s;

/**
 * The drawing with all that it refers to inside it, and `rootAttributes` set. The renderer gets bytes with no base URI
 * and then follows data: URIs only, so whatever it shows has come through the context.
 */
export async function selfContainedSvg(
  root: XmlNode,
  rootAttributes: Readonly<Record<string, string>>,
  context: Context,
  base = root.tree.entityUri(root.index),
): Promise<Uint8Array> {
  const load = (reference: string): Promise<string> => asDataUri(reference, base, context);
  const inlined = new Map<string, string>();
  for (const reference of references(root)) {
    if (!LOADS_NOTHING.test(reference.trim())) inlined.set(reference, await load(reference));
    await checkEmbedded(inlined.get(reference) ?? reference);
  }
  const imports: string[] = [];
  for (const reference of styleSheets(root)) imports.push(`@import url("${await load(reference)}");`);

  const write = (out: Receiver): void => {
    out.startElement(root.name, root.namespaces);
    for (const [name, value] of Object.entries(rootAttributes)) out.attribute(qname(name), value);
    for (const attribute of root.attributes()) {
      if (!Object.hasOwn(rootAttributes, attribute.name.lexical)) attribute.copyTo(out);
    }
    if (imports.length > 0) {
      out.startElement(qname("style", root.name.uri, root.name.prefix));
      out.text(imports.join("\n"));
      out.endElement();
    }
    const content = inlining(out, inlined);
    for (const child of root.children()) child.copyTo(content);
    out.endElement();
  };
  return serializeXml(write, { omitXmlDeclaration: true });
}

function isReference(element: QName, attribute: QName): boolean {
  return attribute.local === "href" && LOADING_ELEMENTS.has(element.local);
}

function references({ tree, index }: XmlNode): Set<string> {
  const found = new Set<string>();
  for (let node = index; node < tree.end(index); node++) {
    if (tree.kind(node) !== ATTRIBUTE || !isReference(tree.name(tree.parent(node)), tree.name(node))) continue;
    found.add(tree.stringValue(node));
  }
  return found;
}

/** The renderer decodes an embedded picture whole, however small it is shown. What it cannot read, it leaves out. */
async function checkEmbedded(reference: string): Promise<void> {
  if (!/^\s*data:/i.test(reference)) return;
  const { default: sharp } = await import("sharp");
  const bytes = await fetch(reference).then(
    async (response) => Buffer.from(await response.arrayBuffer()),
    () => undefined,
  );
  if (!bytes?.length) return;
  const header = await sharp(bytes, { limitInputPixels: false })
    .metadata()
    .catch(() => undefined);
  if (header?.format === "svg") for (const inner of referencesIn(bytes)) await checkEmbedded(inner);
  else if (header) checkPixels("a picture in the drawing", header);
}

function referencesIn(svg: Uint8Array): Iterable<string> {
  try {
    return references(new XmlNode(parseXml(svg)));
  } catch (error) {
    if (isUnavailable(error)) return [];
    throw error;
  }
}

/** What the xml-stylesheet instructions for CSS refer to. */
export function styleSheets({ tree }: XmlNode): string[] {
  return new XmlNode(tree)
    .children()
    .filter((child) => child.kind === PROCESSING_INSTRUCTION && child.name.local === "xml-stylesheet")
    .flatMap((instruction) => CSS_LINK.exec(instruction.stringValue)?.[2] ?? [])
    .filter((reference) => !LOADS_NOTHING.test(reference));
}

async function asDataUri(reference: string, base: string | undefined, context: Context): Promise<string> {
  const [uri, fragment] = reference.trim().split("#");
  let content: Content;
  try {
    content = await context.open(uri, base).content();
  } catch (error) {
    // The image itself exists, so this is no 404.
    if (!isNotFound(error)) throw error;
    throw new ImagoError("IMAGO_SERIALIZE", `the SVG refers to "${uri}", which cannot be read: ${error.message}`);
  }
  const type = content.contentType?.split(";")[0] || lookup(uri) || "";
  return `data:${type};base64,${Buffer.from(content.bytes).toString("base64")}${fragment ? `#${fragment}` : ""}`;
}

function inlining(out: Receiver, inlined: ReadonlyMap<string, string>): Receiver {
  let element = qname("svg");
  return {
    startElement(name, namespaces) {
      element = name;
      out.startElement(name, namespaces);
    },
    attribute: (name, value) => out.attribute(name, isReference(element, name) ? (inlined.get(value) ?? value) : value),
    endElement: () => out.endElement(),
    text: (value) => out.text(value),
    rawText: (value) => out.rawText(value),
    doctype() {},
    comment() {},
    processingInstruction() {},
  };
}
