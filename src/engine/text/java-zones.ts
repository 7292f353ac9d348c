// Time zones as java.util.TimeZone has them. The rules are Intl's. The abbreviations are listed here, since Intl gives
// one only to the people who live in the zone, and Java to everyone.
import { LRUCache } from "lru-cache";
import { MINUTE, readOffset, wallDate, writeOffset } from "./calendar.js";
import type { Names } from "./date-locale.js";

/** A name such as Europe/Paris, or minutes east of Greenwich. Undefined is the machine's. */
export type Zone = string | number | undefined;

/** A bad pattern or time zone. The message gives the cause and the remedy; the caller adds the place. */
export class DateFormatError extends Error {
  override readonly name = "DateFormatError";
}

/** Java's identifiers of three letters. They are not its abbreviations: here BST is Bangladesh's. */
const SHORT_IDS = new Map(
  `ACT=Australia/Darwin AET=Australia/Sydney AGT=America/Buenos_Aires ART=Africa/Cairo AST=America/Anchorage
  BET=America/Sao_Paulo BST=Asia/Dhaka CAT=Africa/Harare CNT=America/St_Johns CST=America/Chicago CTT=Asia/Shanghai
  EAT=Africa/Addis_Ababa ECT=Europe/Paris IET=America/Indianapolis IST=Asia/Kolkata JST=Asia/Tokyo MIT=Pacific/Apia
  NET=Asia/Yerevan NST=Pacific/Auckland PLT=Asia/Karachi PNT=America/Phoenix PRT=America/Puerto_Rico
  PST=America/Los_Angeles SST=Pacific/Guadalcanal VST=Asia/Ho_Chi_Minh EST=America/Panama MST=America/Phoenix
  HST=Pacific/Honolulu CET=Europe/Brussels MET=Europe/Brussels EET=Europe/Athens WET=Europe/Lisbon`
    .split(/\s+/)
    .map((pair) => pair.split("=") as [string, string]),
);

/**
 * The abbreviations for standard and summer time, the standard offset, and the English name up to "Standard Time".
 * Of two zones with one abbreviation, the first is the one that is read.
 */
const NAMED_ZONES = `GMT BST +0 Greenwich Mean; UTC UTC +0 Coordinated Universal; WET WEST +0 Western European;
  CET CEST +1 Central European; MET MEST +1 Middle Europe; EET EEST +2 Eastern European; MSK MSD +3 Moscow;
  TRT TRST +3 Turkey; NST NDT -3:30 Newfoundland; AST ADT -4 Atlantic; EST EDT -5 Eastern; CST CDT -6 Central;
  MST MDT -7 Mountain; PST PDT -8 Pacific; AKST AKDT -9 Alaska; HST HDT -10 Hawaii-Aleutian; CST CDT -5 Cuba;
  MST MDT -7 Mexican Pacific; MST MDT -7 Yukon; BRT BRST -3 Brasilia; ART ARST -3 Argentina; UYT UYST -3 Uruguay;
  AMT AMST -4 Amazon; BOT BOST -4 Bolivia; CLT CLST -4 Chile; PYT PYST -4 Paraguay; VET VEST -4 Venezuela;
  GYT GYST -4 Guyana; SRT SRST -3 Suriname; GFT GFST -3 French Guiana; ACT ACST -5 Acre; COT COST -5 Colombia;
  ECT ECST -5 Ecuador; PET PEST -5 Peru; AZOT AZOST -1 Azores; CVT CVST -1 Cape Verde; WAT WAST +1 West Africa;
  CAT CAST +2 Central Africa; SAST SAST +2 South Africa; EAT EAST +3 East Africa; MUT MUST +4 Mauritius;
  RET REST +4 Réunion; IST IDT +2 Israel; AST ADT +3 Arabian; IRST IRDT +3:30 Iran; GST GDT +4 Gulf;
  AMT AMST +4 Armenia; AZT AZST +4 Azerbaijan; GET GEST +4 Georgia; SAMT SAMST +4 Samara; AFT AFST +4:30 Afghanistan;
  PKT PKST +5 Pakistan; UZT UZST +5 Uzbekistan; TJT TJST +5 Tajikistan; TMT TMST +5 Turkmenistan;
  YEKT YEKST +5 Yekaterinburg; IST IDT +5:30 India; NPT NPST +5:45 Nepal; BDT BDST +6 Bangladesh; BTT BTST +6 Bhutan;
  KGT KGST +6 Kyrgyzstan; OMST OMSST +6 Omsk; MMT MMST +6:30 Myanmar; ICT ICST +7 Indochina; KRAT KRAST +7 Krasnoyarsk;
  NOVT NOVST +7 Novosibirsk; WIB WIST +7 Western Indonesia; WITA CIST +8 Central Indonesia; CST CDT +8 China;
  CST CDT +8 Taipei; CST CDT +8 Taiwan; HKT HKST +8 Hong Kong; SGT SGST +8 Singapore; MYT MYST +8 Malaysia;
  PST PDT +8 Philippine; IRKT IRKST +8 Irkutsk; ULAT ULAST +8 Ulaanbaatar; WIT EIST +9 Eastern Indonesia;
  JST JDT +9 Japan; KST KDT +9 Korean; YAKT YAKST +9 Yakutsk; VLAT VLAST +10 Vladivostok; MAGT MAGST +11 Magadan;
  AWST AWDT +8 Australian Western; ACST ACDT +9:30 Australian Central; AEST AEDT +10 Australian Eastern;
  ChST ChDT +10 Chamorro; PGT PGST +10 Papua New Guinea; NCT NCST +11 New Caledonia; SBT SBST +11 Solomon Islands;
  FJT FJST +12 Fiji; NZST NZDT +12 New Zealand; TOT TOST +13 Tonga; SST SDT -11 Samoa; TAHT TAHST -10 Tahiti`
  .split(";")
  .map((entry) => {
    const [standard, summer, offset, ...words] = entry.trim().split(" ");
    return { standard, summer, offset: readOffset(offset), stem: words.join(" ") };
  });

/** Java has no local mean times before this, but today's standard time. */
const START_OF_RULES = Date.UTC(1900, 0, 1);
/** Java calls a zone at all times what it is called now. */
const NAMING_YEAR = 2024;

const formats = new LRUCache<string, Intl.DateTimeFormat>({ max: 100 });

function zoneText(time: number, id: string | undefined, tag: string | undefined, style: keyof Names | "longOffset") {
  const key = [id, tag, style].join();
  let format = formats.get(key);
  try {
    format ??= new Intl.DateTimeFormat(tag, { timeZone: SHORT_IDS.get(id ?? "") ?? id, timeZoneName: style });
  } catch (cause) {
    throw new DateFormatError(`no time zone is named "${id}"; use a name such as Europe/Paris or UTC`, { cause });
  }
  formats.set(key, format);
  return format.formatToParts(time).find((part) => part.type === "timeZoneName")?.value ?? "";
}

/** The minutes of a zone that is a number, or is spelled as GMT+2 or GMT-05:30. */
function fixedOffset(zone: Zone): number | undefined {
  if (typeof zone !== "string") return zone;
  return /^GMT(?:[+-](?:[01]?\d|2[0-3])(?::?[0-5]\d)?)?$/.test(zone) ? readOffset(withColon(zone)) : undefined;
}

const withColon = (text: string): string => text.replace(/(\d)(\d\d)$/, "$1:$2");
const offsetName = (offset: number): string => (offset === 0 ? "GMT" : `GMT${writeOffset(offset)}`);

/** The identifier as Java spells it, or undefined if there is no such zone. */
export function zoneId(zone: Zone): string | undefined {
  const fixed = fixedOffset(zone);
  if (fixed !== undefined) return offsetName(fixed);
  if (typeof zone !== "string") return new Intl.DateTimeFormat().resolvedOptions().timeZone;
  try {
    offsetAt(0, zone);
    return zone;
  } catch (error) {
    if (error instanceof DateFormatError) return undefined;
    throw error;
  }
}

/** Minutes east of Greenwich. */
export function offsetAt(time: number, zone?: Zone): number {
  const fixed = fixedOffset(zone);
  if (fixed !== undefined) return fixed;
  if (Number.isNaN(new Date(time).getTime())) return Number.NaN;
  if (time < START_OF_RULES) return standardOffset(zone);
  if (typeof zone !== "string") return Math.round(0 - new Date(time).getTimezoneOffset());
  return readOffset(zoneText(time, zone, "en", "longOffset"));
}

/** A time in the zone's winter, and one in its summer. */
function seasonsOf(year: number, zone: Zone): number[] {
  return [1, 7]
    .map((month) => wallDate(year, month, 15).getTime())
    .sort((a, b) => offsetAt(a, zone) - offsetAt(b, zone));
}

export function standardOffset(zone: Zone, year = NAMING_YEAR): number {
  return offsetAt(seasonsOf(year, zone)[0], zone);
}

/** The minutes by which summer time is ahead at that time. */
export function summerShift(time: number, zone: Zone): number {
  return Math.max(0, offsetAt(time, zone) - standardOffset(zone, new Date(time).getUTCFullYear()));
}

export function hasSummerTime(zone: Zone): boolean {
  return summerShift(seasonsOf(NAMING_YEAR, zone)[1], zone) > 0;
}

/** When the zone's clocks show `wall`. An hour that is skipped or repeated is read as Java does: in standard time. */
export function timeAt(wall: number, zone?: Zone): number {
  const [before, after] = [-1, 1].map((side) => offsetAt(wall + side * 24 * 60 * MINUTE, zone));
  const later = wall - after * MINUTE;
  return before === after || offsetAt(later, zone) === after ? later : wall - before * MINUTE;
}

/** Undefined where the zone is known only by its offset. */
export function zoneName(
  zone: Zone,
  isSummer: boolean,
  tag: string | undefined,
  width: keyof Names,
): string | undefined {
  if (fixedOffset(zone) === 0 && width === "long") return "Greenwich Mean Time";
  if (typeof zone === "number" || fixedOffset(zone) !== undefined) return undefined;
  const [winter, summer] = seasonsOf(NAMING_YEAR, zone);
  const sample = isSummer ? summer : winter;
  const stem = zoneText(winter, zone, "en", "long").replace(/(?: Standard)? Time$/, "");
  const known = NAMED_ZONES.find((each) => each.stem === stem);
  const local = zoneText(sample, zone, tag, width);
  const isEnglish = /^en\b/.test(tag ?? "en");
  const own = /\d/.test(local) ? undefined : local;
  if (!known || (own && !isEnglish)) return own;
  // Britain and Ireland share their winter time, and not their summer time.
  if (isSummer && zoneText(summer, zone, "en", "long").startsWith("Irish")) {
    return width === "long" ? "Irish Summer Time" : "IST";
  }
  return namesOf(known, isSummer)[width];
}

function namesOf({ standard, summer, stem }: (typeof NAMED_ZONES)[number], isSummer: boolean) {
  if (!isSummer) return { short: standard, long: `${stem}${/ST$|^MSK/.test(standard) ? " Standard" : ""} Time` };
  const place = summer === "BST" ? "British" : stem;
  return { short: summer, long: `${place} ${summer.endsWith("ST") ? "Summer" : "Daylight"} Time` };
}

export function zoneNameAt(time: number, zone: Zone, tag: string | undefined, width: keyof Names): string {
  return zoneName(zone, summerShift(time, zone) > 0, tag, width) ?? offsetName(offsetAt(time, zone));
}

const OFFSET = /^(?:(?:GMT|UTC)?[+-]\d\d?:?(?:\d\d)?|Z(?![a-z]))/i;

/** The zone that `text` starts with, as minutes east of Greenwich. The names of the reader's `own` zone come first. */
export function readZone(
  text: string,
  own: Zone,
  tag: string | undefined,
): { value: number; length: number } | undefined {
  const digits = OFFSET.exec(text)?.[0];
  if (digits) return { value: readOffset(digits), length: digits.length };
  const candidates = (isSummer: boolean) => {
    const shift = isSummer ? 60 : 0;
    const ownNames = (["long", "short"] as const).flatMap((width) => zoneName(own, isSummer, tag, width) ?? []);
    return {
      own: ownNames.map((name) => ({ name, value: standardOffset(own) + shift })),
      others: NAMED_ZONES.flatMap((zone) =>
        Object.values(namesOf(zone, isSummer)).map((name) => ({ name, value: zone.offset + shift })),
      ),
    };
  };
  const [winter, summer] = [candidates(false), candidates(true)];
  const [best] = [...winter.own, ...summer.own, ...winter.others, ...summer.others]
    .filter(({ name }) => text.slice(0, name.length).toLowerCase() === name.toLowerCase())
    .sort((one, other) => other.name.length - one.name.length);
  return best && { value: best.value, length: best.name.length };
}
