/** An error that the specifications name by a code, such as XPTY0004. Whoever runs the expression adds the place. */
export class XPathError extends Error {
  override readonly name = "XPathError";
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** Raised while compiling, for what belongs to a later version of the language. The message names the construct. */
export class Unsupported extends Error {
  override readonly name = "Unsupported";
}

export function fail(code: string, message: string): never {
  throw new XPathError(code, message);
}
