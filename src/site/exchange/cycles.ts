import { ImagoError } from "../../base/errors.js";
import { type Limits, pastDepth } from "../../base/limits.js";
import { parameterKeysOf, type RequestData, variantOf } from "../../pipeline/request.js";

/** A request, and the chain of those that wait for it. */
export interface Link {
  /** The path, or for a sub-request its `cocoon://` URI. */
  readonly name: string;
  readonly request: RequestData;
  readonly caller?: Link;
}

/** The error for a request that would never end. A cycle whose URIs keep changing is known only by its length. */
export function cycleAt({ name, request, caller }: Link, limits: Limits): ImagoError | undefined {
  const chain = [name];
  let repeats = false;
  for (let each = caller; each; each = each.caller) {
    chain.unshift(each.name);
    repeats ||= each.name === name && sameParameters(each.request, request);
  }
  if (repeats) return new ImagoError("IMAGO_CYCLE", `a pipeline needs its own output: ${chain.join(" → ")}`);
  return pastDepth("sub-request-depth", limits, chain);
}

/** Compares first values only, as each level of a cycle repeats its caller's parameters behind its own. */
function sameParameters(one: RequestData, other: RequestData): boolean {
  const keys = [one, other].flatMap(parameterKeysOf);
  return variantOf(one, keys) === variantOf(other, keys);
}
