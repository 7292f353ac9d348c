import { LRUCache } from "lru-cache";
import { readOffset, writeOffset } from "../../text/calendar.js";
import type { Marker } from "./date-picture.js";
import { inDigitFamily } from "./digits.js";

/** A timezone as it is at some instant. */
export interface Zone {
  /** Minutes east of Greenwich. */
  readonly offset: number;
  /** Such as CEST, where the place tells it. */
  readonly name?: string;
}

/** Standard time, by hours east of Greenwich. An offset alone cannot tell more. */
const ZONE_NAMES = new Map([
  [-10, "HST"],
  [-9, "AKST"],
  [-8, "PST"],
  [-7, "MST"],
  [-6, "CST"],
  [-5, "EST"],
  [-4, "AST"],
  [0, "GMT"],
  [1, "CET"],
  [2, "EET"],
  [5.5, "IST"],
]);
/** From twelve hours west to twelve east. */
const MILITARY_ZONES = "YXWVUTSRQPONZABCDEFGHIKLM";
/** Each knows the abbreviations of its own part of the world. */
const NAMING_LOCALES = ["en-US", "en-GB", "en-AU"];

/** By place: a format that writes its offset, then those that may write its name. None for an unknown place. */
const formats = new LRUCache<string, Intl.DateTimeFormat[]>({
  max: 50,
  memoMethod(timeZone) {
    try {
      const naming = NAMING_LOCALES.map(
        (locale) => new Intl.DateTimeFormat(locale, { timeZone, timeZoneName: "short" }),
      );
      return [new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }), ...naming];
    } catch {
      return [];
    }
  },
});

/** Undefined unless `place` is an IANA name, such as Europe/Rome. */
export function zoneAt(place: string, instant: Date): Zone | undefined {
  // Two letters are a country, even where Intl takes them for a zone.
  if (place.length <= 2 || Number.isNaN(instant.getTime())) return undefined;
  const [offset, ...names] = formats
    .memo(place)
    .flatMap((format) => format.formatToParts(instant).find(({ type }) => type === "timeZoneName")?.value ?? []);
  if (offset === undefined) return undefined;
  return {
    offset: readOffset(/[+-]\d\d:\d\d/.exec(offset)?.[0] ?? "+00:00"),
    name: names.find((name) => !/\d/.test(name)),
  };
}

/** F&O 9.8.4.6. */
export function writeZone(zone: Zone | undefined, marker: Marker): string {
  const { component, token, modifier, digits, isName } = marker;
  if (zone === undefined) return token === "Z" ? "J" : "";
  const { offset } = zone;
  if (offset === 0 && modifier === "t") return "Z";
  const name = token === "Z" ? MILITARY_ZONES[offset / 60 + 12] : isName && (zone.name ?? ZONE_NAMES.get(offset / 60));
  if (name) return token === "n" ? name.toLowerCase() : name;
  return (component === "z" ? "GMT" : "") + inDigitFamily(writeZoneDigits(offset, marker), digits?.zero ?? "0");
}

function writeZoneDigits(offset: number, { token, width }: Marker): string {
  const shape = /^(0+)(?:([^0])0+)?$/u.exec(token.replace(/\p{Nd}/gu, "0"));
  const [, leading, separator] = shape ?? ["", "00", ":"];
  const isRunTogether = !separator && leading.length > 2;
  const full = writeOffset(offset, separator ?? (isRunTogether ? "" : ":"));
  // As with Saxon, a narrow width drops minutes that are zero.
  const hasMinutes = offset % 60 !== 0 || ((Boolean(separator) || isRunTogether) && (width?.maximum ?? 6) > 3);
  const text = hasMinutes ? full : full.slice(0, 3);
  return leading.length % 2 === 1 ? text.replace(/^(.)0/, "$1") : text;
}
