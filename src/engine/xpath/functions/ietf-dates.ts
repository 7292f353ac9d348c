import { fail } from "../error.js";
import { xs } from "../values/atomic-types.js";
import { type DateTimeValue, parseDateTime } from "../values/dates.js";
import { collapseWhitespace } from "../values/facets.js";
import { define } from "./definition.js";

// F&O 9.9.1: the dates of mail and HTTP.

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const ZONES = { ut: 0, utc: 0, gmt: 0, est: 5, edt: 4, cst: 6, cdt: 5, mst: 7, mdt: 6, pst: 8, pdt: 7 };
const HOURS_WEST = new Map(Object.entries(ZONES));

const WEEKDAY = "(?:(?:(?:mon|fri|sun)(?:day)?|tue(?:sday)?|wed(?:nesday)?|thu(?:rsday)?|sat(?:urday)?),? )?";
const DAY = String.raw`(?<day>\d\d?)`;
const MONTH = `(?<month>${MONTHS.join("|")})`;
const YEAR = String.raw`(?<year>\d\d|\d{4})`;
const DASH = "(?: | ?- ?)";
const ZONE_NAME = Object.keys(ZONES).join("|");
const OFFSET = String.raw`(?<sign>[+-])(?<zoneHours>\d\d??):?(?<zoneMinutes>\d\d)?(?: ?\( ?(?:${ZONE_NAME}) ?\))?`;
const CLOCK = String.raw`(?<hours>\d\d?):(?<minutes>\d\d)(?::(?<seconds>\d\d(?:\.\d+)?))?`;
const TIME = `${CLOCK}(?: ?(?:(?<zone>${ZONE_NAME})|${OFFSET}))?`;
const FORMS = [`${DAY}${DASH}${MONTH}${DASH}${YEAR} ${TIME}`, `${MONTH}${DASH}${DAY} ${TIME} ${YEAR}`].map(
  (form) => new RegExp(`^${WEEKDAY}${form}$`),
);

const twoDigits = (number: string | number): string => String(number).padStart(2, "0");

function parseIetfDate(text?: string): DateTimeValue | undefined {
  if (text === undefined) return undefined;
  const plain = collapseWhitespace(text).toLowerCase();
  const fields = FORMS.map((form) => form.exec(plain)?.groups).find(Boolean);
  const value = fields && parseDateTime(inSchemaForm(fields), xs.dateTime);
  return value ?? fail("FORG0010", `"${text}" is not a date like "Wed, 06 Jun 1994 07:29:35 GMT".`);
}

function inSchemaForm(fields: Record<string, string>): string {
  const { year, month, day, hours, minutes, seconds = "00", zone } = fields;
  const { sign = "-", zoneHours = HOURS_WEST.get(zone) ?? 0, zoneMinutes = "00" } = fields;
  const date = `${year.length === 2 ? "19" : ""}${year}-${twoDigits(MONTHS.indexOf(month) + 1)}-${twoDigits(day)}`;
  return `${date}T${twoDigits(hours)}:${minutes}:${seconds}${sign}${twoDigits(zoneHours)}:${zoneMinutes}`;
}

export const parseIetfDateFunction = define("parse-ietf-date(xs:string?) as xs:dateTime?", parseIetfDate);
