import { SaxesParser } from "saxes";
import { ImagoError } from "../errors.js";
import { TreeBuilder } from "./builder.js";
import { qname } from "./names.js";
import { Namespaces } from "./namespaces.js";
import type { Tree } from "./tree.js";

export interface ExternalId {
  readonly publicId?: string;
  readonly systemId: string;
  /** The URI of the entity that holds the declaration. */
  readonly baseUri: string;
  /** An external subset or parameter entity, or else a general entity. */
  readonly role: "dtd" | "content";
}

export type EntityLoader = (id: ExternalId) => { readonly uri: string; readonly bytes: Uint8Array };

export interface ParseOptions {
  readonly uri?: string;
  /** Keeps the line and column of each node. */
  readonly positions?: boolean;
  /** Without a loader nothing outside the input is read. */
  readonly loadEntity?: EntityLoader;
}

export function parseXml(input: Uint8Array | string, options: ParseOptions = {}): Tree {
  const builder = new TreeBuilder(options.uri);
  const parser = new SaxesParser({ xmlns: true });
  const source = (typeof input === "string" ? input : new TextDecoder().decode(input)).replace(/\r\n?/g, "\n");
  const positions: number[] = [0, 0];
  if (options.positions) builder.facts.positions = positions;
  let depth = 0;
  let line = 1;
  let column = 1;
  parser.on("opentagstart", ({ name }) => {
    const start = parser.position - name.length - 2;
    line = parser.column === 0 ? parser.line - 1 : parser.line;
    if (options.positions) column = start - source.lastIndexOf("\n", start);
  });
  parser.on("error", (error) => {
    const location = { uri: options.uri ?? "", line: parser.line, column: parser.column };
    throw new ImagoError("IMAGO_ILL_FORMED", error.message, location);
  });
  parser.on("opentag", (tag) => {
    depth++;
    builder.startElement(qname(tag.local, tag.uri, tag.prefix), Namespaces.of(Object.entries(tag.ns)));
    for (const { name, local, uri, prefix, value } of Object.values(tag.attributes)) {
      if (name !== "xmlns" && prefix !== "xmlns") builder.attribute(qname(local, uri, prefix), value);
    }
    while (options.positions && positions.length < 2 * builder.size) positions.push(line, column);
  });
  parser.on("closetag", () => {
    depth--;
    builder.endElement();
  });
  parser.on("text", (text) => {
    if (depth > 0) builder.text(text);
  });
  parser.on("cdata", (text) => builder.text(text));
  parser.on("comment", (text) => builder.comment(text));
  parser.on("processinginstruction", ({ target, body }) => builder.processingInstruction(target, body));
  parser.write(source).close();
  return builder.finish();
}
