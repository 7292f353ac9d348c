import { type QName, qname } from "../xml/names.js";
import type { Sequence } from "./values/items.js";

export const ERROR_NAMESPACE = "http://www.w3.org/2005/xqt-errors";

/** An error that the specifications name by a code, such as XPTY0004. Whoever runs the expression adds the place. */
export class XPathError extends Error {
  override readonly name = "XPathError";
  /** For one of the specifications' errors the local part of its name, and for any other `Q{uri}local`. */
  readonly code: string;
  readonly qname: QName;
  /** The third argument of fn:error. */
  readonly value: Sequence;

  /** A `code` that is a string is in ERROR_NAMESPACE. */
  constructor(code: string | QName, message: string, value: Sequence = []) {
    super(message);
    this.qname = typeof code === "string" ? qname(code, ERROR_NAMESPACE, "err") : code;
    const { uri, local } = this.qname;
    this.code = uri === ERROR_NAMESPACE ? local : `Q{${uri}}${local}`;
    this.value = value;
  }
}

export function fail(code: string, message: string): never {
  throw new XPathError(code, message);
}
