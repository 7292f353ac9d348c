import { fail } from "../error.js";
import { type AtomicType, xs } from "./atomic-types.js";
import { SECONDS_PER_DAY, SECONDS_PER_HOUR, SECONDS_PER_MINUTE } from "./calendar.js";
import { Exact, ZERO } from "./decimal.js";
import { TypedValue } from "./items.js";

const MAX_SECONDS = new Exact(2n ** 63n);

/** The normalized parts of a duration. Each has the sign of the whole. */
export interface DurationParts {
  readonly years: number;
  readonly months: number;
  readonly days: number;
  readonly hours: number;
  readonly minutes: number;
  readonly seconds: Exact;
}

/** An xs:duration, xs:yearMonthDuration or xs:dayTimeDuration. Its months and seconds never differ in sign. */
export class DurationValue extends TypedValue {
  readonly type: AtomicType;
  readonly months: number;
  readonly seconds: Exact;

  /** Keeps only what the type has room for. */
  constructor(type: AtomicType, months: number, seconds: Exact) {
    super();
    this.type = type;
    this.months = type === xs.dayTimeDuration ? 0 : months;
    this.seconds = type === xs.yearMonthDuration ? ZERO : seconds;
    if (!Number.isSafeInteger(this.months) || !this.seconds.abs().lt(MAX_SECONDS)) {
      fail("FODT0002", `the xs:${type.name} is too long to be represented`);
    }
  }

  get parts(): DurationParts {
    const withinDay = this.seconds.mod(SECONDS_PER_DAY).trunc().toNumber();
    return {
      years: Math.trunc(this.months / 12),
      months: this.months % 12,
      days: this.seconds.divToInt(SECONDS_PER_DAY).toNumber(),
      hours: Math.trunc(withinDay / SECONDS_PER_HOUR),
      minutes: Math.trunc((withinDay % SECONDS_PER_HOUR) / SECONDS_PER_MINUTE),
      seconds: this.seconds.mod(SECONDS_PER_MINUTE),
    };
  }

  /** F&O 17.1.2. */
  override toString(): string {
    const { years, months, days, hours, minutes, seconds } = this.parts;
    const date = designated(years, "Y") + designated(months, "M") + designated(days, "D");
    const time = designated(hours, "H") + designated(minutes, "M") + designated(seconds, "S");
    if (date === "" && time === "") return this.type === xs.yearMonthDuration ? "P0M" : "PT0S";
    const sign = this.months < 0 || this.seconds.lt(0) ? "-" : "";
    return `${sign}P${date}${time && `T${time}`}`;
  }
}

function designated(amount: number | Exact, designator: string): string {
  const size = Exact.abs(amount);
  return size.isZero() ? "" : size.toFixed() + designator;
}

export function yearMonthDuration(months: number): DurationValue {
  return new DurationValue(xs.yearMonthDuration, months, ZERO);
}

export function dayTimeDuration(seconds: Exact): DurationValue {
  return new DurationValue(xs.dayTimeDuration, 0, seconds);
}

const DURATION = /^(-)?P(?!$)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?!$)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?$/;

/** XML Schema part 2, 3.2.6.1, and F&O 10.3. Undefined if the text is not of the type. */
export function parseDuration(text: string, type: AtomicType): DurationValue | undefined {
  const match = DURATION.exec(text);
  if (!match) return undefined;
  const [, minus, years, months, days, hours, minutes, seconds] = match;
  if (type === xs.dayTimeDuration && (years || months)) return undefined;
  if (type === xs.yearMonthDuration && (days || hours || minutes || seconds)) return undefined;
  const sign = minus ? -1 : 1;
  const allMonths = Number(years ?? 0) * 12 + Number(months ?? 0);
  const allSeconds = Exact.sum(
    Exact.mul(days ?? 0, SECONDS_PER_DAY),
    Exact.mul(hours ?? 0, SECONDS_PER_HOUR),
    Exact.mul(minutes ?? 0, SECONDS_PER_MINUTE),
    seconds ?? 0,
  );
  return new DurationValue(type, sign * allMonths, allSeconds.times(sign));
}
