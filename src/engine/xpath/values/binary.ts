import { type AtomicType, xs } from "./atomic-types.js";
import { TypedValue } from "./items.js";

/** An xs:hexBinary or an xs:base64Binary. */
export class BinaryValue extends TypedValue {
  readonly type: AtomicType;
  readonly bytes: Buffer;

  constructor(type: AtomicType, bytes: Buffer) {
    super();
    this.type = type;
    this.bytes = bytes;
  }

  override toString(): string {
    return this.type === xs.hexBinary ? this.bytes.toString("hex").toUpperCase() : this.bytes.toString("base64");
  }
}

/** Undefined if the text is not of the type. */
export function parseBinary(text: string, type: AtomicType): BinaryValue | undefined {
  const encoding = type === xs.hexBinary ? "hex" : "base64";
  const digits = encoding === "hex" ? text.toLowerCase() : text.replaceAll(" ", "");
  const bytes = Buffer.from(digits, encoding);
  // Buffer skips what it cannot read, so only valid text comes back unchanged.
  return bytes.toString(encoding) === digits ? new BinaryValue(type, bytes) : undefined;
}
