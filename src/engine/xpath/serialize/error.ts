import { ImagoError } from "../../../base/errors.js";
import { XPathError } from "../error.js";

/** Raises an error of the Serialization specification, as the writers of markup do. */
export function refuse(code: string, message: string): never {
  throw new ImagoError("IMAGO_SERIALIZE", `${code} ${message}`);
}

/** Inside an expression or an instruction, such an error is a dynamic error like any other. */
export function withDynamicErrors<Result>(serialize: () => Result): Result {
  try {
    return serialize();
  } catch (thrown) {
    const isOurs = thrown instanceof ImagoError && thrown.code === "IMAGO_SERIALIZE";
    const parts = isOurs && /^(SE\w{6}) (.*)$/s.exec(thrown.message);
    throw parts ? new XPathError(parts[1], parts[2]) : thrown;
  }
}
