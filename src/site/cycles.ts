import { ImagoError } from "../errors.js";
import { type RequestData, variantOf } from "../pipeline/request.js";

/** Longer chains of `cocoon:` requests are cycles whose URIs keep changing. */
const LONGEST_CHAIN = 100;

/** A request, and the chain of those that wait for it. */
export interface Link {
  /** The path, or for a sub-request its `cocoon://` URI. */
  readonly name: string;
  readonly request: RequestData;
  readonly caller?: Link;
}

/** The error for a request that would never end. */
export function cycleAt({ name, request, caller }: Link): ImagoError | undefined {
  const chain = [name];
  let repeats = false;
  for (let each = caller; each; each = each.caller) {
    chain.unshift(each.name);
    repeats ||= each.name === name && sameParameters(each.request, request);
  }
  if (repeats) return new ImagoError("IMAGO_CYCLE", `a pipeline needs its own output: ${chain.join(" → ")}`);
  if (chain.length <= LONGEST_CHAIN) return undefined;
  return new ImagoError(
    "IMAGO_CYCLE",
    `cocoon: requests nest more than ${LONGEST_CHAIN} deep: ${chain.slice(0, 5).join(" → ")} → …`,
  );
}

/** Compares first values only, as each level of a cycle repeats its caller's parameters behind its own. */
function sameParameters(one: RequestData, other: RequestData): boolean {
  const keys = [...one.parameters, ...other.parameters].map(([name]) => `parameter:${name}`);
  return variantOf(one, keys) === variantOf(other, keys);
}
