import { gunzipSync } from "node:zlib";
import { ImagoError, messageOf } from "../../base/errors.js";
import { currentLimits } from "../../base/limits.js";
import type { Context } from "../../pipeline/context.js";
import { resolveUri } from "../../base/uri.js";
import { qname } from "../../engine/xml/names.js";
import { rootElement, type XmlNode } from "../../engine/xml/node.js";
import { parseXml } from "../../engine/xml/parse.js";
import { decodeText } from "../../engine/xml/plain-text.js";
import type { Receiver } from "../../engine/xml/receiver.js";
import { TreeBuilder } from "../../engine/xml/builder.js";
import { serializeXml } from "../../engine/xml/serialize/index.js";
import { ELEMENT, TEXT } from "../../engine/xml/tree.js";
import { checkPixels, PICTURE_INPUT } from "../picture-limit.js";
import {
  abridged,
  follow,
  isUnusable,
  type Opened,
  type Origin,
  originWithin,
  replaceInCss,
  styleSheets,
  unusable,
} from "./references.js";

const LOADING_ELEMENTS = new Set(["image", "feImage", "use", "linearGradient", "radialGradient", "pattern", "filter"]);
const LOADS_NOTHING = /^(?:#|$)/;
/** A reference to something other than a part of this document. */
const OUTWARD_CSS = /@import|url\((?![\s"']*#)/i;
/** The renderer draws text in the server's fonts. */
const FONT_FACE = /@font-face\s*\{[^}]*\}/gi;

type Drawable = [type: string, bytes: Uint8Array];

/**
 * Puts all that a drawing refers to inside it, at any depth. The renderer gets bytes with no base URI and then follows
 * data: URIs only, so whatever it shows has come through the context.
 */
export class Inliner {
  readonly #context: Context;
  /** The data: URI, by base and reference. */
  readonly #made = new Map<string, string>();

  constructor(context: Context) {
    this.#context = context;
  }

  async document(root: XmlNode, origin: Origin, rootAttributes: Record<string, string> = {}): Promise<Uint8Array> {
    const out = new TreeBuilder(undefined);
    const inner = await this.#start(root, origin, out, rootAttributes);
    for (const sheet of styleSheets(root)) {
      out.startElement(qname("style", root.name.uri, root.name.prefix));
      out.text(await this.#required(sheet, () => this.#sheet(sheet, origin)));
      out.endElement();
    }
    await this.#finish(root, inner, out);
    return serializeXml(out.finish(), { omitXmlDeclaration: true });
  }

  async #start(element: XmlNode, outer: Origin, out: Receiver, set: Record<string, string> = {}): Promise<Origin> {
    const origin = originWithin(element, outer, this.#context);
    out.startElement(element.name, element.namespaces);
    for (const [name, value] of Object.entries(set)) out.attribute(qname(name), value);
    for (const { name, stringValue: value } of element.attributes()) {
      if (Object.hasOwn(set, name.lexical)) continue;
      if (name.local === "href" && LOADING_ELEMENTS.has(element.name.local)) {
        out.attribute(name, await this.#required(value, () => this.#dataUri(value.trim(), origin)));
      } else {
        out.attribute(name, OUTWARD_CSS.test(value) ? await this.#css(value, origin) : value);
      }
    }
    return origin;
  }

  async #finish(element: XmlNode, origin: Origin, out: Receiver): Promise<void> {
    if (element.name.local === "style") {
      out.text(await this.#css(element.stringValue, origin));
    } else if (element.name.local !== "foreignObject") {
      for (const child of element.children()) {
        if (child.kind === ELEMENT) await this.#finish(child, await this.#start(child, origin, out), out);
        else if (child.kind === TEXT) out.text(child.stringValue);
      }
    }
    out.endElement();
  }

  #css(text: string, origin: Origin): Promise<string> {
    return replaceInCss(text.replace(FONT_FACE, ""), {
      imported: async (reference) => (await this.#optional(reference, () => this.#sheet(reference, origin))) ?? "",
      target: async (reference) => {
        const uri = await this.#optional(reference, () => this.#dataUri(reference, origin));
        return uri && `"${uri}"`;
      },
    });
  }

  async #sheet(reference: string, origin: Origin): Promise<string> {
    const [source, inner] = await follow(reference, origin, this.#context);
    return this.#css(decodeText((await source.content()).bytes, { uri: source.uri }), inner);
  }

  async #dataUri(reference: string, origin: Origin): Promise<string> {
    if (LOADS_NOTHING.test(reference)) return reference;
    const [file] = reference.split("#");
    const fragment = reference.slice(file.length);
    // Editors write a file's own name before the ids in it.
    if (fragment && origin.base && resolveUri(file, origin.base) === origin.within.at(-1)) return fragment;
    const key = `${origin.base} ${file}`;
    if (!this.#made.has(key)) {
      const [type, bytes] = await this.#drawable(...(await follow(file, origin, this.#context)));
      this.#made.set(key, `data:image/${type};base64,${Buffer.from(bytes).toString("base64")}`);
    }
    return this.#made.get(key) + fragment;
  }

  /** The renderer leaves out, without a word, a picture that it cannot read. So it gets only what has been read here. */
  async #drawable(source: Opened, origin: Origin): Promise<Drawable> {
    const { bytes } = await source.content();
    const isZipped = bytes[0] === 0x1f && bytes[1] === 0x8b;
    const picture = isZipped ? undefined : await plainPicture(bytes);
    if (picture) return picture;
    const root = rootElement(isZipped ? parseXml(unzipped(bytes), { uri: source.uri }) : await source.tree());
    if (root?.name.local !== "svg") throw unusable("it is neither a picture nor SVG.");
    return ["svg+xml", await this.document(root, origin)];
  }

  async #required(reference: string, load: () => Promise<string>): Promise<string> {
    try {
      return await load();
    } catch (error) {
      if (!isUnusable(error)) throw error;
      // The drawing itself exists, so this is no 404.
      const message = `the SVG refers to "${abridged(reference)}", which cannot be read: ${messageOf(error)}`;
      throw new ImagoError("IMAGO_SERIALIZE", message);
    }
  }

  /** CSS goes on without what it cannot load, such as the sheet of a web font. */
  async #optional(reference: string, load: () => Promise<string>): Promise<string | undefined> {
    try {
      return await load();
    } catch (error) {
      if (!isUnusable(error)) throw error;
      this.#context.log.warn(`the SVG's styles do without "${abridged(reference)}": ${messageOf(error)}`);
      return undefined;
    }
  }
}

/** A picture upright and in sRGB, which the renderer does not see to. Nothing for bytes that are no picture of pixels. */
async function plainPicture(bytes: Uint8Array): Promise<Drawable | undefined> {
  if (bytes.length === 0) return undefined;
  const { default: sharp } = await import("sharp");
  const picture = sharp(bytes, PICTURE_INPUT);
  const header = await picture.metadata().catch(() => undefined);
  if (!header || header.format === "svg") return undefined;
  // A picture is decoded whole, however small it is shown.
  checkPixels("a picture in the drawing", header);
  try {
    if (header.format === "jpeg")
      return ["jpeg", await picture.jpeg({ quality: 95, chromaSubsampling: "4:4:4" }).toBuffer()];
    return ["png", await picture.png().toBuffer()];
  } catch (error) {
    throw unusable(messageOf(error));
  }
}

function unzipped(svgz: Uint8Array): Uint8Array {
  try {
    return gunzipSync(svgz, { maxOutputLength: currentLimits()["document-size"] });
  } catch (error) {
    throw unusable(messageOf(error));
  }
}
