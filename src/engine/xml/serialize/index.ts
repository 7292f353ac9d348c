import type { Receiver } from "../receiver.js";
import { toTree, writeXml, type Xml } from "../xml.js";
import { charsetNamed } from "./charset.js";
import { standardSyntax } from "./escaping.js";
import { HtmlWriter } from "./html-writer.js";
import { writeIndented } from "./indent.js";
import { MappingSink } from "./mapping-sink.js";
import { MarkupWriter } from "./markup-writer.js";
import type { SerializeOptions } from "./options.js";
import { ByteSink } from "./sink.js";
import { StandardHtmlWriter } from "./standard-html-writer.js";
import { TextWriter } from "./text-writer.js";

export type { SerializeOptions };

/** The result owns its whole buffer, so it can be transferred to another thread. */
export function serializeXml(xml: Xml, options: SerializeOptions): Uint8Array {
  return charsetNamed(options.encoding).fromUtf8(toUtf8(xml, options), options.byteOrderMark);
}

/** Unless the options say otherwise: XML, with no declaration. */
export function serializeToString(xml: Xml, options: SerializeOptions = {}): string {
  return toUtf8(xml, { omitXmlDeclaration: true, ...options }).toString();
}

function toUtf8(xml: Xml, options: SerializeOptions): Buffer {
  const { method = "xml", indent, encoding, characterMap, normalizationForm } = options;
  const charset = charsetNamed(encoding);
  const sink =
    characterMap || normalizationForm ? new MappingSink(charset, options) : new ByteSink(charset, options.substitutes);
  const writer = writerFor(sink, options);
  if (indent && method !== "text") writeIndented(toTree(xml), writer, options);
  else writeXml(xml, writer);
  return sink.finish();
}

function writerFor(sink: ByteSink, options: SerializeOptions): Receiver {
  const { method = "xml" } = options;
  if (method === "text") return new TextWriter(sink);
  if (!options.isStandard) return method === "xml" ? new MarkupWriter(sink, options) : new HtmlWriter(sink, options);
  const syntax = standardSyntax(options);
  return method === "xml" ? new MarkupWriter(sink, options, syntax) : new StandardHtmlWriter(sink, options, syntax);
}
