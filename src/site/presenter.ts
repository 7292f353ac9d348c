import type { Readable } from "node:stream";
import { LRUCache } from "lru-cache";
import parseRange from "range-parser";
import type { Store } from "../pipeline/cache/store.js";
import type { Bytes, Trace } from "../pipeline/job.js";
import { header, type RequestData, variantOf } from "../pipeline/request.js";
import { type Coding, Compressor, chooseCoding, isWorthCompressing } from "./compression.js";
import { SiteResponse } from "./messages.js";
import { StreamedFile } from "./streamed-file.js";

const NO_BODY = Buffer.alloc(0);
const REMEMBERED_URL_CHARACTERS = 1 << 20;

/** A finished page, before it is fitted to one client. */
export interface Page {
  readonly status: number;
  readonly result: Bytes & Trace;
  /** Those of routing, the pipeline and the cache. They are added to. */
  readonly headers: Record<string, string>;
  /** All that routing and the pipeline read of the request. */
  readonly requestKeys: readonly string[];
  /** When the newest of the sitemaps that led here was saved. */
  readonly routeModified: number;
}

/** A URL's content as last served. */
interface Version {
  readonly digest: string;
  readonly seconds: number;
  readonly date: string;
}

/** Applies HTTP's rules for validators, conditions, ranges and content codings (RFC 9110). */
export class Presenter {
  readonly #compressor: Compressor;
  readonly #versions = new LRUCache<string, Version>({
    maxSize: REMEMBERED_URL_CHARACTERS,
    sizeCalculation: (_, key) => key.length + 64,
  });

  constructor(store: Store) {
    this.#compressor = new Compressor(store);
  }

  present(page: Page, request: RequestData, withBody: boolean): SiteResponse | Promise<SiteResponse> {
    const { output, digest } = page.result;
    if (output.body instanceof Uint8Array) return this.#fitted(page, output.body, request, withBody);
    return StreamedFile.lend(output.body.path, digest, (file) =>
      this.#fitted({ ...page, result: { ...page.result, digest: file.digest } }, file, request, withBody),
    );
  }

  #fitted(
    page: Page,
    body: Uint8Array | StreamedFile,
    request: RequestData,
    withBody: boolean,
  ): SiteResponse | Promise<SiteResponse> {
    const { status, result, headers } = page;
    const { contentType } = result.output;
    const negotiable = isWorthCompressing(result) && !headers["content-encoding"];
    const range = header(request, "range");
    const coding = negotiable && !range ? chooseCoding(header(request, "accept-encoding")) : undefined;
    const etag = `"${result.digest}${coding ? `-${coding}` : ""}"`;
    addVary(headers, page.requestKeys, negotiable);
    if (status === 204 || status === 304) return new SiteResponse(status, headers, NO_BODY);
    const conditional = status === 200 && request.method === "GET";
    if (conditional) {
      headers.etag ??= etag;
      if (result.dependencies.uncacheable === undefined) headers["last-modified"] ??= this.#dateOf(page, request);
      if (isUnmodified(request, headers, page.routeModified)) return new SiteResponse(304, headers, NO_BODY);
      headers["accept-ranges"] ??= "bytes";
    }
    headers["content-type"] ??= contentType;
    if (coding && body instanceof Uint8Array) return this.#compressed(page, body, coding, etag, withBody);
    const { length } = body;
    const part = conditional && range ? partOf(range, length, request, headers) : undefined;
    if (part === "outside") return new SiteResponse(416, { ...headers, "content-range": `bytes */${length}` }, NO_BODY);
    const { start, end } = part ?? { start: 0, end: length - 1 };
    if (part) headers["content-range"] = `bytes ${start}-${end}/${length}`;
    headers["content-length"] = String(end + 1 - start);
    return new SiteResponse(part ? 206 : status, headers, withBody ? slice(body, start, end) : NO_BODY);
  }

  async #compressed(
    page: Page,
    body: Uint8Array,
    coding: Coding,
    name: string,
    withBody: boolean,
  ): Promise<SiteResponse> {
    const { status, result, headers } = page;
    const bytes = await this.#compressor.compress(body, coding, name, result.dependencies.uncacheable === undefined);
    headers["content-encoding"] = coding;
    headers["content-length"] = String(bytes.length);
    return new SiteResponse(status, headers, withBody ? slice(bytes, 0, bytes.length - 1) : NO_BODY);
  }

  /**
   * The time of the newest file, except that a URL's date always moves on when its content changes: also within one
   * second, and when a file is deleted or an older one put back.
   */
  #dateOf({ result, requestKeys }: Page, request: RequestData): string {
    const key = request.path + variantOf(request, requestKeys);
    const known = this.#versions.get(key);
    if (known?.digest === result.digest) return known.date;
    const now = Math.floor(Date.now() / 1000);
    const newest = Math.min(Math.floor(result.dependencies.modified / 1000) || now, now);
    const seconds = known && newest <= known.seconds ? Math.max(known.seconds + 1, now) : newest;
    const date = new Date(1000 * seconds).toUTCString();
    this.#versions.set(key, { digest: result.digest, seconds, date });
    return date;
  }
}

export function addVary(headers: Record<string, string>, requestKeys: readonly string[], negotiable: boolean): void {
  if (requestKeys.length === 0 && !headers.vary) {
    if (negotiable) headers.vary = "Accept-Encoding";
    return;
  }
  const names = new Set(
    [headers.vary, ...requestKeys.map(varyNameOf), negotiable && "Accept-Encoding"].filter(Boolean),
  );
  if (names.size > 0) headers.vary = names.has("*") ? "*" : [...names].join(", ");
}

function varyNameOf(requestKey: string): string | undefined {
  if (requestKey.startsWith("cookie")) return "Cookie";
  if (requestKey.startsWith("headerNames")) return "*";
  return /^header:([\w-]+)$/.exec(requestKey)?.[1].replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
}

/** Section 13.2.2. */
function isUnmodified(request: RequestData, headers: Record<string, string>, routeModified: number): boolean {
  const tags = header(request, "if-none-match");
  if (tags !== undefined)
    return tags.split(",").some((tag) => ["*", headers.etag].includes(tag.trim().replace(/^W\//, "")));
  const since = header(request, "if-modified-since");
  if (since === undefined) return false;
  // A later date than ours may be that of another file, which the sitemap named before it was edited.
  return (
    since === headers["last-modified"] ||
    Date.parse(since) > Math.max(Date.parse(headers["last-modified"]), routeModified)
  );
}

/** Section 14.2. A server may ignore Range, and does so here for a malformed one or for several parts. */
function partOf(
  range: string,
  length: number,
  request: RequestData,
  headers: Record<string, string>,
): { start: number; end: number } | "outside" | undefined {
  const validator = header(request, "if-range");
  if (headers["accept-ranges"] !== "bytes" || !/^bytes=\s*\d*-\d*\s*$/.test(range)) return undefined;
  if (validator !== undefined && validator !== headers.etag && validator !== headers["last-modified"]) return undefined;
  // A suffix that is longer than the body means all of it.
  const parts = parseRange(length, Number(/=\s*-(\d+)/.exec(range)?.[1]) > length ? "bytes=0-" : range);
  return parts === -1 ? "outside" : parts === -2 ? undefined : parts[0];
}

function slice(body: Uint8Array | StreamedFile, start: number, end: number): Buffer | Readable {
  if (body instanceof Uint8Array) return Buffer.from(body.buffer, body.byteOffset + start, end + 1 - start);
  return body.length > 0 ? body.stream(start, end) : NO_BODY;
}
