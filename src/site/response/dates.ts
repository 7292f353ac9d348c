import { setTimeout } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { RequestData } from "../../pipeline/request.js";
import { dateAskedBy, secondsOf } from "./conditions.js";

const REMEMBERED_URL_CHARACTERS = 4 << 20;

/** A URL's content as last served. */
interface Version {
  readonly digest: string;
  /** In seconds. It is the coming one if other content has had the present one. */
  readonly since: number;
  readonly date: string;
}

/**
 * Dates each URL's content by when this server began to send it. Files' times cannot vouch for a page: they go back
 * in a rollback, and know nothing of a deleted file, a setting or a new release.
 */
export class Dates {
  readonly #versions = new LRUCache<string, Version>({
    maxSize: REMEMBERED_URL_CHARACTERS,
    sizeCalculation: (_, key) => key.length + 128,
  });

  /** Sets Last-Modified, and gives the earliest date that can only mean this content. */
  stamp(headers: Record<string, string>, request: RequestData, digest: string): number {
    const now = presentSecond();
    const url = urlOf(request);
    let version = this.#versions.get(url);
    if (version?.digest !== digest) {
      // The client's own date may be from before a restart, or from another server.
      const isTaken = Math.max(version?.since ?? 0, dateAskedBy(request) ?? 0) >= now;
      const since = isTaken ? now + 1 : now;
      version = { digest, since, date: dateOf(since) };
      this.#versions.set(url, version);
    }
    if (version.since >= now) dateAsPresent(headers, now);
    else headers["last-modified"] = version.date;
    return version.since;
  }

  /** Waits for the second that `stamp` has given, and then names it, unless other content has taken it meanwhile. */
  async stampWhenDue(headers: Record<string, string>, request: RequestData): Promise<void> {
    const url = urlOf(request);
    const version = this.#versions.peek(url);
    if (!version) return;
    // Timers may fire a little early by the wall clock.
    await setTimeout(Math.min(1000 * version.since - Date.now(), 1000) + 5);
    if (this.#versions.peek(url) !== version || version.since > presentSecond()) return;
    dateAsPresent(headers, presentSecond());
    headers["last-modified"] = version.date;
  }
}

/** For a Last-Modified that the site has set. One of the present second says nothing, as more may change in it. */
export function checkOwnDate(headers: Record<string, string>): number | undefined {
  const since = secondsOf(headers["last-modified"]);
  const now = presentSecond();
  if (since === undefined || since < now) return since;
  dateAsPresent(headers, now);
  return now + 1;
}

export function presentSecond(): number {
  return Math.floor(Date.now() / 1000);
}

/** Last-Modified is never later than Date (RFC 9110, 8.8.2.1), and Node's own Date may lag. */
function dateAsPresent(headers: Record<string, string>, now: number): void {
  headers.date = headers["last-modified"] = dateOf(now);
}

function dateOf(seconds: number): string {
  return new Date(1000 * seconds).toUTCString();
}

/** The variants of a URL share its dates, as a client's cookies or address may change between two visits. */
function urlOf({ path, query }: RequestData): string {
  return query === "" ? path : `${path}\0${query}`;
}
