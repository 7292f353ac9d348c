import { decodeXML } from "entities/decode";

// Associating Style Sheets with XML documents 1.0.

const XSLT_TYPE = /^\s*(?:text\/xsl|text\/xml|application\/xml|application\/xslt\+xml)\s*(?:;|$)/i;
const PSEUDO_ATTRIBUTE = /([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))/g;
/** A processing instruction, a comment, a declaration up to its end or its subset, or what lies between those. */
const PROLOG_PART = /<\?([\w-]+)\s(.*?)\?>|<\?.*?\?>|<!--.*?-->|<!(?:[^"'>[]|"[^"]*"|'[^']*')*[>[]|[^<]+/gsy;
const LONGEST_PROLOG = 256 << 10;

/** The href of a processing instruction, if it names an XSLT stylesheet that is no alternate. */
export function xsltHref(target: string, data: string): string | undefined {
  if (target !== "xml-stylesheet") return undefined;
  const values = new Map<string, string>();
  for (const [, name, double, single, bare] of data.matchAll(PSEUDO_ATTRIBUTE)) {
    values.set(name.toLowerCase(), decodeXML(double ?? single ?? bare).trim());
  }
  if (!XSLT_TYPE.test(values.get("type") ?? "") || values.get("alternate")?.toLowerCase() === "yes") return undefined;
  return values.get("href") || undefined;
}

/** The first XSLT stylesheet that a file names before its root element. The file need not be well-formed. */
export async function stylesheetOf(bytes: Uint8Array): Promise<string | undefined> {
  const { decodeBuffer } = await import("encoding-sniffer");
  const head = decodeBuffer(Buffer.from(bytes.subarray(0, LONGEST_PROLOG)), { defaultEncoding: "utf-8" });
  for (const [, target, data] of head.matchAll(PROLOG_PART)) {
    const href = xsltHref(target, data);
    if (href) return href;
  }
  return undefined;
}
