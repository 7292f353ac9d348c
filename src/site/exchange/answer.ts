import { type ErrorData, ImagoError } from "../../base/errors.js";
import type { Supply } from "../../pipeline/cache/cache.js";
import type { Product } from "../../pipeline/job.js";
import { noDependencies } from "../../sources/dependencies.js";

/** How a request ends: with the outcome of a plan, or with a redirect. */
export type Answer = { readonly status: number } & (
  | (Supply & { readonly maxAge?: number })
  | { readonly redirect: string }
);

export function withoutRunning(status: number, result: Product | { readonly error: ErrorData }): Answer {
  return {
    status,
    outcome: { ...result, dependencies: noDependencies(), headers: {} },
    cache: "bypass",
    prefix: false,
  };
}

export function errorOf(answer: Answer): ImagoError | undefined {
  return "outcome" in answer && "error" in answer.outcome ? ImagoError.fromData(answer.outcome.error) : undefined;
}

export function failure(error: ImagoError): Answer {
  return withoutRunning(error.status, { error: error.toData() });
}
