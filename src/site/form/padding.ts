import { ImagoError } from "../../base/errors.js";

/** `MIMEType` takes quadratic time over a run of spaces, and so must not be given a long one. */
export function refusePadding(header: string): void {
  if (!/[ \t]{64}/.test(header)) return;
  throw new ImagoError("IMAGO_BAD_REQUEST", "a header of the form has 64 spaces in a row. Send it without them.");
}
