import { hash } from "node:crypto";
import type { Declaration, Plan, Scope, Step } from "../../../pipeline/plan.js";
import { type RequestData, variantOf } from "../../../pipeline/request.js";
import { keysOf } from "../../../pipeline/cache/keys.js";
import { FORMAT } from "./format.js";
import type { Places } from "./places.js";

// Names are digests: they are short, and give away no cookie or parameter.

/** The plan's key, with all taken out that differs between copies of a site. A module's code counts as a file. */
export function nameOfPlan(plan: Plan, lifetime: number | undefined, setup: string, places: Places): string {
  const declared = (declaration: Declaration): Declaration => ({
    ...declaration,
    key: JSON.stringify([declaration.configuration, places.nameOf(declaration.location.uri)]),
  });
  const portable = ({ declaration, serializers, ...step }: Step): Step => ({
    ...step,
    declaration: declared(declaration),
    serializers: Object.fromEntries(Object.entries(serializers ?? {}).map(([name, each]) => [name, declared(each)])),
  });
  const mounts: string[] = [];
  for (let scope: Scope | undefined = plan.scope; scope; scope = scope.parent) {
    mounts.push(places.nameOf(scope.uri), scope.prefix);
  }
  const scope = { ...plan.scope, key: JSON.stringify(mounts) };
  const keys = keysOf({ ...plan, scope, stages: plan.stages.map(portable), last: portable(plan.last) }, lifetime);
  const key = keys[keys.length - 1];
  // An absolute path into this copy does not lead into another.
  return digestOf([FORMAT, setup, key, places.shownIn([key]) && places.root]);
}

export function nameOfVariant(planName: string, request: RequestData, selector: readonly string[]): string {
  return digestOf([planName, variantOf(request, selector)]);
}

function digestOf(parts: unknown[]): string {
  return hash("sha256", JSON.stringify(parts), "base64url");
}
