import { qname } from "../../xml/names.js";
import type { Receiver } from "../../xml/receiver.js";
import { FN_NAMESPACE } from "../context.js";
import { type JsonOptions, readJson } from "./read.js";

const KEY = qname("key");
const ESCAPED = qname("escaped");
const ESCAPED_KEY = qname("escaped-key");

/** Writes the XML representation of JSON (F&O 3.1, 17.4.2). */
export function jsonToXml(json: string, out: Receiver, options: JsonOptions): void {
  const hasEscapes = (text: string): boolean => options.escape === true && text.includes("\\");

  function start(kind: string, key: string | undefined): void {
    out.startElement(qname(kind, FN_NAMESPACE));
    if (key === undefined) return;
    if (hasEscapes(key)) out.attribute(ESCAPED_KEY, "true");
    out.attribute(KEY, key);
  }

  function leaf(kind: string, text: string, key: string | undefined): void {
    start(kind, key);
    if (hasEscapes(text)) out.attribute(ESCAPED, "true");
    out.text(text);
    out.endElement();
  }

  readJson(json, { start, leaf, end: () => out.endElement() }, options);
}
