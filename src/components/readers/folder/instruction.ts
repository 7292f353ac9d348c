import { decodeXML } from "entities/decode";
import { headOf } from "../../../sources/file-source.js";
import type { FileFacts, Source } from "../../../sources/source.js";

// Associating Style Sheets with XML documents 1.0.

const XSLT_TYPE = /^\s*(?:text\/xsl|text\/xml|application\/xml|application\/xslt\+xml)\s*(?:;|$)/i;
const PSEUDO_ATTRIBUTE = /([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))/g;
/** A processing instruction, a comment, a declaration up to its end or its subset, or what lies between those. */
const PROLOG_PART = /<\?([\w-]+)\s(.*?)\?>|<\?.*?\?>|<!--.*?-->|<!(?!--)(?:[^"'>[]|"[^"]*"|'[^']*')*[>[]|[^<]+/gsy;
/** Only if the prolog is longer is the whole file read. */
const HEAD_BYTES = 256 << 10;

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
export async function stylesheetOf(source: Source, file: FileFacts): Promise<string | undefined> {
  const { href, isSettled } = await searchProlog(headOf(file, HEAD_BYTES));
  return isSettled || file.size <= HEAD_BYTES ? href : (await searchProlog((await source.content()).bytes)).href;
}

async function searchProlog(bytes: Uint8Array): Promise<{ href?: string; isSettled: boolean }> {
  const { decodeBuffer } = await import("encoding-sniffer");
  const text = decodeBuffer(Buffer.from(bytes), { defaultEncoding: "utf-8" });
  let end = 0;
  for (const [part, target, data] of text.matchAll(PROLOG_PART)) {
    const href = xsltHref(target, data);
    if (href) return { href, isSettled: true };
    end += part.length;
  }
  return { isSettled: /^<[^?!]/.test(text.slice(end, end + 2)) };
}
