import { type Context, createContext, Script } from "node:vm";
import { ImagoError } from "../../base/errors.js";

const LIMIT_MS = 250;

const CALL = new Script("work()");
let sandbox: Context | undefined;

/** Stops synchronous work that would hold up the thread. `what` and `remedy` go into the error. */
export function withinTimeLimit<T>(work: () => T, what: string, remedy: string): T {
  sandbox = Object.assign(sandbox ?? createContext(), { work });
  try {
    return CALL.runInContext(sandbox, { timeout: LIMIT_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new ImagoError("IMAGO_LIMIT", `${what} ran for over ${LIMIT_MS} ms. ${remedy}`);
  }
}
