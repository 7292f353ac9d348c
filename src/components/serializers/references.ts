import { ImagoError, isUnavailable } from "../../base/errors.js";
import type { Context } from "../../pipeline/context.js";
import type { Source } from "../../sources/source.js";
import { resolveUri } from "../../base/uri.js";
import { XmlNode } from "../../engine/xml/node.js";
import { parseXml } from "../../engine/xml/parse.js";
import { SVG_NAMESPACE } from "../../engine/xml/serialize/html-vocabulary.js";
import { PROCESSING_INSTRUCTION, type Tree } from "../../engine/xml/tree.js";

// How FO, SVG and CSS refer to other files. No renderer may open those itself, past the site's guard.

const CSS_REFERENCE = /(@import\s*(?:url\([^)]*\)|"[^"]*"|'[^']*')?[^;]*;?|url\([^)]*\)?)/i;
const IMPORTED = /^@import\s*(url\([^)]*\)|"[^"]*"|'[^']*')/i;
const CSS_LINK = /^(?=.*\btype\s*=\s*["']text\/css["']).*\bhref\s*=\s*(["'])(.*?)\1/s;
const DEEPEST_REFERENCE = 8;

/** Where a reference stands. */
export interface Origin {
  /** Without it, the sitemap. */
  readonly base: string | undefined;
  readonly isPosted: boolean;
  /** The URIs that led here. */
  readonly within: readonly string[];
}

export type Opened = Pick<Source, "uri" | "content" | "tree">;

export function originOf({ facts }: Tree, base: string | undefined): Origin {
  // A site's stylesheet may add its own images to a posted document; a client may not send FO or SVG that names any.
  const isPosted = [...(facts.postedNamespaces ?? [])].some((uri) => /\/(?:XSL\/Format|svg)$|\/fop/.test(uri));
  return { base, isPosted, within: [] };
}

/** SVG heeds xml:base. FO, as in Cocoon, does not. */
export function originWithin(element: XmlNode, outer: Origin, context: Context): Origin {
  if (element.name.uri !== SVG_NAMESPACE || outer.isPosted) return outer;
  const base = element.attributes().find(({ name }) => name.lexical === "xml:base")?.stringValue;
  return base ? { ...outer, base: resolveUri(base, outer.base ?? context.open("./").uri) } : outer;
}

/** What a reference names, and the origin of the references in that. */
export async function follow(reference: string, origin: Origin, context: Context): Promise<[Opened, Origin]> {
  const isData = /^data:/i.test(reference);
  if (reference === "") throw unusable("it names nothing.");
  if (origin.isPosted && !isData) throw unusable("a posted document may use only data: URIs.");
  const source = isData ? await dataSource(reference) : context.open(reference, origin.base);
  if (origin.within.includes(source.uri) || origin.within.length === DEEPEST_REFERENCE) {
    throw unusable("it refers to itself, or lies too many references deep.");
  }
  return [source, { ...origin, base: isData ? origin.base : source.uri, within: [...origin.within, source.uri] }];
}

async function dataSource(uri: string): Promise<Opened> {
  const response = await fetch(uri).catch(() => {
    throw unusable("it is not a well-formed data: URI.");
  });
  const bytes = new Uint8Array(await response.arrayBuffer());
  return { uri, content: async () => ({ bytes }), tree: async () => parseXml(bytes) };
}

interface CssReplacements {
  /** The rules that stand for an `@import`. */
  imported(reference: string): Promise<string>;
  /** What a `url()` names instead, if anything. */
  target(reference: string): Promise<string | undefined>;
}

export async function replaceInCss(css: string, replacements: CssReplacements): Promise<string> {
  const parts = css.split(CSS_REFERENCE);
  for (let index = 1; index < parts.length; index += 2) {
    const part = parts[index];
    if (part.startsWith("@")) {
      parts[index] = await replacements.imported(uriIn(IMPORTED.exec(part)?.[1] ?? ""));
    } else {
      const target = await replacements.target(uriIn(part));
      parts[index] = target ? `url(${target})` : " none ";
    }
  }
  return parts.join("");
}

/** What the xml-stylesheet instructions for CSS refer to. */
export function styleSheets({ tree }: XmlNode): string[] {
  return new XmlNode(tree)
    .children()
    .filter((child) => child.kind === PROCESSING_INSTRUCTION && child.name.local === "xml-stylesheet")
    .flatMap((instruction) => CSS_LINK.exec(instruction.stringValue)?.[2] ?? [])
    .filter((reference) => /^[^#]/.test(reference));
}

/** XSL 1.1, 5.11: a URI may stand alone or in `url()`, there with or without quotes. */
export function uriIn(specification: string): string {
  const text = specification.trim();
  const inner = /^url\((.*)\)$/is.exec(text)?.[1].trim() ?? text;
  return /^(["'])(.*)\1$/s.exec(inner)?.[2] ?? inner;
}

export function fragmentOf(reference: string): string {
  return /#[\p{L}\p{N}_.:-]+$/u.exec(reference)?.[0] ?? "";
}

export function abridged(reference: string): string {
  return reference.replace(/^(data:.{30}).+/is, "$1…");
}

export function unusable(reason: string): ImagoError {
  return new ImagoError("IMAGO_BAD_SOURCE", reason);
}

/** Whether the fault lies with what a reference names. */
export function isUnusable(thrown: unknown): boolean {
  return isUnavailable(thrown) || (thrown instanceof ImagoError && thrown.code === "IMAGO_UNSUPPORTED");
}
