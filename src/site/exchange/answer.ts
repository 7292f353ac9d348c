import { type ErrorData, ImagoError } from "../../base/errors.js";
import type { Supply } from "../../pipeline/cache/cache.js";
import type { Bytes, Trace } from "../../pipeline/job.js";
import { noDependencies } from "../../sources/dependencies.js";

export type Supplied = Supply & { readonly status: number; readonly maxAge?: number };

/** How a request ends: with an outcome, or with a redirect. */
export type Answer = Supplied | { readonly status: number; readonly redirect: string };

/** An answer that has not passed the cache. */
export function uncached(status: number, outcome: (Bytes | { readonly error: ErrorData }) & Partial<Trace>): Supplied {
  return {
    status,
    outcome: { dependencies: noDependencies(), headers: {}, ...outcome },
    cache: "bypass",
    prefix: false,
  };
}

export function emptyPage(contentType: string): Bytes {
  return { output: { body: new Uint8Array(), contentType }, digest: "empty" };
}

export function errorOf(answer: Answer): ImagoError | undefined {
  return "outcome" in answer && "error" in answer.outcome ? ImagoError.fromData(answer.outcome.error) : undefined;
}

export function failure(error: ImagoError): Answer {
  return uncached(error.status, { error: error.toData() });
}
