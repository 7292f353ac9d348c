import { ImagoError } from "../../base/errors.js";
import { toXmlCharacters } from "../../engine/xml/legal-text.js";
import { XmlNode } from "../../engine/xml/node.js";
import { parseFragment } from "../../engine/xml/parse.js";
import type { Receiver } from "../../engine/xml/receiver.js";
import { serializeToString } from "../../engine/xml/serialize/index.js";

const XML_DECLARATION = /^<\?xml\s[^>]*\?>/;

/** Like Java's trim, it takes control characters and leaves no-break spaces. */
function trimmed(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && text.charCodeAt(start) <= 0x20) start++;
  while (start < end && text.charCodeAt(end - 1) <= 0x20) end--;
  return text.slice(start, end);
}

/** Writes a value from the database: as markup if it starts with `<` and is well-formed content, or else as text. */
export function writeValue(value: string, out: Receiver): void {
  const text = toXmlCharacters(trimmed(value));
  const nodes = text.startsWith("<") ? parseContent(text) : undefined;
  if (nodes === undefined) out.text(text);
  else for (const node of nodes) node.copyTo(out);
}

function parseContent(text: string): XmlNode[] | undefined {
  try {
    // A fragment has no DOCTYPE, so a value declares no entities.
    return new XmlNode(parseFragment(text.replace(XML_DECLARATION, ""))).children();
  } catch (thrown) {
    if (thrown instanceof ImagoError && thrown.code === "IMAGO_ILL_FORMED") return undefined;
    throw thrown;
  }
}

/** An element's content as text to store. */
export function serializeContent(element: XmlNode): string {
  return serializeToString((out) => {
    for (const child of element.children()) child.copyTo(out);
  });
}
