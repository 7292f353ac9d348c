import { qname } from "../../engine/xml/names.js";
import type { Receiver } from "../../engine/xml/receiver.js";

/** An attribute without a value is left out. */
export type Attributes = Readonly<Record<string, string | number | boolean | undefined>>;

/** Writes a whole element. Its content is text, or what a function writes. */
export type WriteElement = (local: string, attributes?: Attributes, content?: string | (() => void)) => void;

/** Writes the elements of one namespace. Attributes are in none, unless `qualified`. */
export function vocabulary(out: Receiver, uri: string, prefix: string, qualified = false): WriteElement {
  return (local, attributes = {}, content = "") => {
    out.startElement(qname(local, uri, prefix));
    for (const [name, value] of Object.entries(attributes)) {
      if (value !== undefined) out.attribute(qualified ? qname(name, uri, prefix) : qname(name), String(value));
    }
    if (typeof content === "function") content();
    else if (content !== "") out.text(content);
    out.endElement();
  };
}
