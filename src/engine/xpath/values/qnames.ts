import { isNCName, type QName, qname } from "../../xml/names.js";
import type { Namespaces } from "../../xml/namespaces.js";
import { fail } from "../error.js";
import { type AtomicType, xs } from "./atomic-types.js";
import { TypedValue } from "./items.js";

export class QNameValue extends TypedValue {
  readonly type: AtomicType = xs.QName;
  readonly name: QName;

  constructor(name: QName) {
    super();
    this.name = name;
  }

  override toString(): string {
    return this.name.lexical;
  }
}

/** Undefined if the text is not a lexical QName. */
export function splitQName(text: string): { prefix: string; local: string } | undefined {
  const colon = text.indexOf(":");
  const prefix = colon < 0 ? "" : text.slice(0, colon);
  const local = text.slice(colon + 1);
  return isNCName(local) && (colon < 0 || isNCName(prefix)) ? { prefix, local } : undefined;
}

/** A name without a prefix is in the default namespace. Undefined if the text is not a lexical QName. */
export function parseQName(text: string, namespaces: Namespaces): QNameValue | undefined {
  const parts = splitQName(text);
  if (!parts) return undefined;
  const { prefix, local } = parts;
  const uri = namespaces.uriOf(prefix) ?? fail("FONS0004", `the prefix of "${text}" is not bound to a namespace`);
  return new QNameValue(qname(local, uri, prefix));
}
