import { ImagoError } from "../errors.js";
import type { Supply } from "../pipeline/cache/cache.js";
import type { RequestData } from "../pipeline/request.js";
import { unpackTree } from "../xml/pack.js";
import { serializeToString } from "../xml/serialize/index.js";
import type { Answer } from "./answer.js";
import type { Exchange } from "./exchange.js";
import { locationOf, type SiteRequest, SiteResponse } from "./messages.js";
import { addVary, type Presenter } from "./presenter.js";

export const BYPASS = "imago; fwd=bypass";

export interface Responding {
  readonly presenter: Presenter;
  readonly fail: (request: SiteRequest, error: ImagoError, cacheStatus: string) => SiteResponse;
}

/** Turns an answer into the response for one client. */
export function respond(
  { presenter, fail }: Responding,
  request: SiteRequest,
  data: RequestData,
  exchange: Exchange,
  answer: Answer,
): SiteResponse | Promise<SiteResponse> {
  const { headers, dependencies } = exchange;
  const { status } = answer;
  if ("redirect" in answer) {
    addVary(headers, [...dependencies.requestKeys], false);
    return redirection(status, { ...headers, location: locationOf(answer.redirect, data.requestUri) });
  }
  const result = answer.outcome;
  if ("error" in result) return fail(request, ImagoError.fromData(result.error), cacheStatusOf(answer));
  if ("tree" in result) {
    const xml = Buffer.from(serializeToString(unpackTree(result.tree)));
    return new SiteResponse(
      status,
      { "content-type": "text/xml; charset=UTF-8", "cache-status": cacheStatusOf(answer) },
      xml,
    );
  }
  Object.assign(headers, result.headers);
  headers["cache-status"] = cacheStatusOf(answer);
  if (dependencies.failed || result.dependencies.failed) headers["cache-control"] = "no-store";
  if (answer.maxAge !== undefined) headers["cache-control"] ??= `max-age=${answer.maxAge}, public`;
  // Here and not in the component that sets max-age, whose headers may be cached.
  const maxAge = headers["cache-control"]?.match(/\bmax-age=(\d{1,10})\b/)?.[1];
  if (maxAge) headers.expires ??= new Date(Date.now() + 1000 * Number(maxAge)).toUTCString();
  const requestKeys = [...dependencies.requestKeys, ...result.dependencies.requestKeys];
  return presenter.present(
    { status, result, headers, requestKeys, routeModified: dependencies.modified },
    data,
    request.method !== "HEAD",
  );
}

export function redirection(status: number, headers: Record<string, string>): SiteResponse {
  return new SiteResponse(status, { ...headers, "content-length": "0", "cache-status": BYPASS }, Buffer.alloc(0));
}

/** RFC 9211. */
function cacheStatusOf({ cache, prefix }: Supply): string {
  return cache === "hit" ? "imago; hit" : `imago; fwd=${cache}${prefix ? "; detail=prefix" : ""}`;
}
