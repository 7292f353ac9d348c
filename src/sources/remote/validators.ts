import type { IncomingHttpHeaders } from "node:http";

/** What tells one version of a remote document from another. At least one of the two headers is there. */
export interface Validators {
  /** Where the redirects ended. The headers mean nothing at another address. */
  readonly address: string;
  readonly etag: string | null;
  readonly lastModified: string | null;
}

/** Undefined if a change could go unnoticed, or the server forbids keeping the response. */
export function validatorsOf(address: string, headers: IncomingHttpHeaders): Validators | undefined {
  if (/\bno-store\b/i.test(headers["cache-control"] ?? "")) return undefined;
  const etag = headers.etag ?? null;
  const lastModified = headers["last-modified"] ?? null;
  // RFC 9110, 8.8.2.2: a document may change again within the second in which it was sent.
  const isSettled = Date.parse(lastModified ?? "") + 1000 <= (Date.parse(headers.date ?? "") || Date.now());
  return etag || isSettled ? { address, etag, lastModified } : undefined;
}

/** RFC 9110, 13.1. The date is left out beside a tag, as some servers would answer 304 for the date alone. */
export function conditionOf({ etag, lastModified }: Validators): Record<string, string> {
  // A cache on the way must ask too. With no-cache, many servers would ignore the condition.
  const asking = { "cache-control": "max-age=0" };
  return etag ? { ...asking, "if-none-match": etag } : { ...asking, "if-modified-since": lastModified ?? "" };
}
