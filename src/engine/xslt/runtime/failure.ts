import { type Frame, ImagoError, type Location } from "../../../base/errors.js";
import { XPathError } from "../../xpath/error.js";

const LONGEST_TRAIL = 20;

/** An error on its way out through the templates. It is thrown again at each, so it must be cheap to extend. */
class Failure {
  readonly cause: unknown;
  readonly trail: Frame[] = [];
  /** The depth of the innermost xsl:try that may catch it. */
  reach = Number.POSITIVE_INFINITY;

  constructor(cause: unknown) {
    this.cause = cause;
  }
}

/** What a template throws on, once it has added itself and the instruction that it had reached. */
export function passing(thrown: unknown, frame: Frame): unknown {
  if (thrown instanceof ImagoError) return thrown;
  const failure = thrown instanceof Failure ? thrown : new Failure(thrown);
  const { trail } = failure;
  if (trail.length < LONGEST_TRAIL && trail.at(-1) !== frame) trail.push(frame);
  return failure;
}

/** The error of a variable belongs to its declaration, so no xsl:try deeper than `depth` may catch it. */
export function outOfReach(thrown: unknown, depth: number): unknown {
  if (thrown instanceof ImagoError) return thrown;
  const failure = thrown instanceof Failure ? thrown : new Failure(thrown);
  failure.reach = Math.min(failure.reach, depth);
  return failure;
}

export interface DynamicError {
  readonly error: XPathError;
  readonly location: Location | undefined;
  readonly reach: number;
}

/** Undefined for what no stylesheet may recover from: a limit that is passed (XPDY0130 too), or a fault of ours. */
export function dynamicErrorIn(thrown: unknown): DynamicError | undefined {
  const { cause, trail, reach } = thrown instanceof Failure ? thrown : new Failure(thrown);
  if (!(cause instanceof XPathError) || cause.code === "XPDY0130") return undefined;
  return { error: cause, location: trail[0]?.location, reach };
}

/** What the caller of a transformation is given. `fallback` is the place of an error outside any template. */
export function runError(thrown: unknown, fallback?: Location): unknown {
  const { cause, trail } = thrown instanceof Failure ? thrown : new Failure(thrown);
  const message = describe(cause);
  if (message === undefined) return cause;
  return Object.assign(new ImagoError("IMAGO_XSLT_RUN", message, trail[0]?.location ?? fallback, trail), { cause });
}

function describe(cause: unknown): string | undefined {
  if (cause instanceof XPathError) return `${cause.code} ${cause.message}`;
  if (!(cause instanceof RangeError)) return undefined;
  if (!cause.message.includes("call stack")) return `XPDY0130 a value is too large: ${cause.message}`;
  return "XPDY0130 templates or functions call each other too deeply. Look for a recursion that never ends.";
}
