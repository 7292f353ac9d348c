import { XPathError } from "../../../../src/engine/xpath/error.js";
import { xs } from "../../../../src/engine/xpath/values/atomic-types.js";
import { cast, stringOf } from "../../../../src/engine/xpath/values/cast.js";
import { typeOf } from "../../../../src/engine/xpath/values/items.js";

/** The value written as its type, a space and its lexical form: `date 2000-01-01`. */
export function value(written) {
  const space = written.indexOf(" ");
  return cast(written.slice(space + 1), xs[written.slice(0, space)]);
}

/** The result in the notation that `value` reads, `()` if there is none, or the code of the error. */
export function outcome(run) {
  try {
    const result = run();
    return result === undefined ? "()" : `${typeOf(result).name} ${stringOf(result)}`;
  } catch (error) {
    if (error instanceof XPathError) return error.code;
    throw error;
  }
}
