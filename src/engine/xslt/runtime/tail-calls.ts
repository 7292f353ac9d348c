import { type Inherited, inheritedOf, type Transformation } from "./transformation.js";

// A call in tail position is made like any other, and counts how many have led to it. Past DEEPEST, the routine gives
// the call back to the nearest caller that is not in tail position, which makes it anew on an empty stack. So a short
// recursion costs next to nothing and keeps its trail, and a long one needs no stack.

export const DEEPEST = 100;
/** Beyond this, a recursion is taken to have no end. It uses the stack again, so that the error shows where it is. */
const MOST_CALLS = 50_000_000;

type Routine = (...args: unknown[]) => unknown;

class TailCall {
  constructor(
    readonly routine: Routine,
    readonly args: unknown[],
    /** Where among the arguments the count stands. */
    readonly depthAt: number,
    readonly context: Inherited,
  ) {}
}

export function defer(t: Transformation, routine: Routine, args: unknown[], depthAt: number): unknown {
  return new TailCall(routine, args, depthAt, inheritedOf(t));
}

export function isDeferred(result: unknown): boolean {
  return result instanceof TailCall;
}

/** What a routine has given, once the calls that it has left are made. */
export function finish(t: Transformation, result: unknown): unknown {
  return result instanceof TailCall ? makeCalls(t, result) : result;
}

function makeCalls(t: Transformation, first: TailCall): unknown {
  const own = inheritedOf(t);
  let result: unknown = first;
  for (let calls = 0; result instanceof TailCall; calls += DEEPEST) {
    result.args[result.depthAt] = calls > MOST_CALLS ? Number.NEGATIVE_INFINITY : 0;
    Object.assign(t, result.context);
    result = result.routine(...result.args);
  }
  Object.assign(t, own);
  return result;
}
