import { header, type RequestData } from "../../pipeline/request.js";

// Conditional requests: RFC 9110, section 13.

const ENTITY_TAGS = /(?:W\/)?"[^"]*"|[^\s,]+/g;
/** The three forms of section 5.6.7. Date.parse alone would take nearly anything for a date. */
const HTTP_DATE = /^[A-Z][a-z]+(?:, \d\d[ -]\w{3}[ -]\d{2,4} [\d:]{8} GMT| \w{3} [ \d]\d [\d:]{8} \d{4})$/;

export interface Validators {
  readonly etag: string;
  /** In seconds: the earliest date that can only mean this content. */
  readonly since: number | undefined;
}

/** In seconds. Undefined for what is no HTTP date. */
export function secondsOf(date: string | undefined): number | undefined {
  if (date === undefined || !HTTP_DATE.test(date)) return undefined;
  const time = Date.parse(date.endsWith("GMT") ? date : `${date} GMT`);
  return Number.isNaN(time) ? undefined : time / 1000;
}

/** The date by which a request asks whether its copy is current. An entity tag takes its place. */
export function dateAskedBy(request: RequestData): number | undefined {
  return header(request, "if-none-match") === undefined ? secondsOf(header(request, "if-modified-since")) : undefined;
}

/** The status that takes the place of 200, if any (section 13.2.2). */
export function statusByConditions(request: RequestData, { etag, since }: Validators): 304 | 412 | undefined {
  const required = header(request, "if-match");
  if (required === undefined) {
    const limit = secondsOf(header(request, "if-unmodified-since"));
    if (limit !== undefined && since !== undefined && since > limit) return 412;
  } else if (!lists(required, (tag) => isStrongMatch(tag, etag))) return 412;
  const held = header(request, "if-none-match");
  if (held !== undefined) return lists(held, (tag) => opaquePartOf(tag) === opaquePartOf(etag)) ? 304 : undefined;
  const asked = dateAskedBy(request);
  return asked !== undefined && since !== undefined && since <= asked ? 304 : undefined;
}

/** Section 13.1.5. */
export function allowsRange(request: RequestData, { etag, since }: Validators): boolean {
  const validator = header(request, "if-range");
  if (validator === undefined || isStrongMatch(validator, etag)) return true;
  return since !== undefined && secondsOf(validator) === since;
}

function lists(tags: string, matches: (tag: string) => boolean): boolean {
  return tags.trim() === "*" || (tags.match(ENTITY_TAGS) ?? []).some(matches);
}

function isStrongMatch(tag: string, etag: string): boolean {
  return tag === etag && !tag.startsWith("W/");
}

export function opaquePartOf(tag: string): string {
  return tag.startsWith("W/") ? tag.slice(2) : tag;
}
