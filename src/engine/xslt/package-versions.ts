import { isNCName } from "../xml/names.js";

// Versions of packages, and ranges of them (XSLT 3.0, 3.5.1).

/** The portions of a version: integers, and perhaps a name at the end. */
export type Version = readonly (bigint | string)[];

type Range = (version: Version) => boolean;

export function parseVersion(text: string): Version | undefined {
  const [, numbers, name] = /^(\d+(?:\.\d+)*)(?:-(.+))?$/.exec(text) ?? [];
  if (numbers === undefined || (name !== undefined && !isNCName(name))) return undefined;
  return [...numbers.split(".").map(BigInt), ...(name === undefined ? [] : [name])];
}

export function compareVersions(one: Version, other: Version): number {
  const [a, b] = [one, other].map(withoutTrailingZeros);
  for (let at = 0; at < a.length || at < b.length; at++) {
    if (a[at] !== b[at]) return rankOf(a[at]) - rankOf(b[at]) || (a[at] < b[at] ? -1 : 1);
  }
  return 0;
}

/** The test for a list of ranges, such as "1.2, 2.*, 3 to 4.1, 5+". Undefined if the text is none. */
export function parseRanges(text: string): Range | undefined {
  if (text === "*") return () => true;
  const ranges = text.split(/\s*,\s*/).map(parseRange);
  return ranges.every((range) => range !== undefined) ? (version) => ranges.some((range) => range(version)) : undefined;
}

function parseRange(text: string): Range | undefined {
  if (text.endsWith("+")) return atLeast(text.slice(0, -1));
  const bounds = /^(?:(\S+)\s+)?to\s+(\S+)$/.exec(text);
  if (!bounds) return exactly(text);
  const lower = bounds[1] === undefined ? () => true : atLeast(bounds[1]);
  const upper = exactly(bounds[2]);
  const beyond = atLeast(bounds[2].replace(/\.\*$/, ""));
  return lower && upper && beyond && ((version) => lower(version) && (upper(version) || !beyond(version)));
}

function atLeast(text: string): Range | undefined {
  const least = parseVersion(text);
  return least && ((version) => compareVersions(version, least) >= 0);
}

/** One version or, with ".*", those that begin with it. */
function exactly(text: string): Range | undefined {
  const wanted = parseVersion(text.replace(/\.\*$/, ""));
  if (!wanted) return undefined;
  if (!text.endsWith(".*")) return (version) => compareVersions(version, wanted) === 0;
  return (version) => wanted.every((portion, at) => portion === (version[at] ?? 0n));
}

function withoutTrailingZeros(version: Version): Version {
  const last = version.findLastIndex((portion) => typeof portion === "bigint" && portion !== 0n);
  return version.filter((portion, at) => at <= last || portion !== 0n);
}

/** 2-beta comes before 2, and that before 2.1. */
function rankOf(portion: bigint | string | undefined): number {
  return portion === undefined ? 1 : typeof portion === "string" ? 0 : 2;
}
