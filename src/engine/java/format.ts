// String.format, for all conversions but those of dates (%t) and hexadecimal doubles (%a).
import { type BigDecimal, parseDecimal, plainText, rescaled } from "./classes/big-numbers.js";
import { type JavaEnvironment, JavaObject, type JavaValue, raise } from "./definition.js";
import { javaText } from "./objects.js";

const SPECIFIER = /%(?:(\d+)\$)?([-#+ 0,(<]*)(\d{1,5})?(?:\.(\d{1,4}))?(.?)/gs;
const RADIXES: Readonly<Record<string, number>> = { d: 10, o: 8, x: 16 };

interface Specifier {
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  readonly conversion: string;
}

function mismatch(conversion: string, text: string): never {
  return raise("java.util.IllegalFormatConversionException", `%${conversion} does not take "${text}"`);
}

function scientific({ unscaled, scale }: BigDecimal, precision: number): string {
  const places = String(unscaled).length - 1;
  const mantissa = rescaled({ unscaled, scale: places }, precision, "HALF_UP");
  const carry = unscaled === 0n ? 0 : String(mantissa.unscaled).length - precision - 1;
  const exponent = unscaled === 0n ? 0 : places - scale + carry;
  const digits = plainText({ unscaled: mantissa.unscaled / 10n ** BigInt(carry), scale: precision });
  return `${digits}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
}

/** With a minus sign, but no other adornment. */
function digitsOf(value: JavaValue, { conversion, precision = 6 }: Specifier): string {
  const text = javaText(value);
  if (typeof value === "string") mismatch(conversion, text);
  if (Object.hasOwn(RADIXES, conversion)) {
    // A stylesheet or a script has no other way to give a whole number than as a double.
    const whole = Number.isInteger(value) ? BigInt(value as number) : /^-?\d+$/.test(text) ? BigInt(text) : undefined;
    if (whole === undefined) return mismatch(conversion, text);
    const bits = value instanceof JavaObject && value.className === "java.lang.Long" ? 64 : 32;
    return (whole < 0n && conversion !== "d" ? BigInt.asUintN(bits, whole) : whole).toString(RADIXES[conversion]);
  }
  if (/^-?(?:NaN|Infinity)$/.test(text)) return text;
  if (!/^-?\d/.test(text)) mismatch(conversion, text);
  const size = parseDecimal(text.replace(/^-/, ""));
  const digits = conversion === "e" ? scientific(size, precision) : plainText(rescaled(size, precision, "HALF_UP"));
  return text.startsWith("-") ? `-${digits}` : digits;
}

function numberText(value: JavaValue, specifier: Specifier, language: string): string {
  const { flags, width, conversion } = specifier;
  const digits = digitsOf(value, specifier);
  const parts = new Intl.NumberFormat(language).formatToParts(1234567.5);
  const symbol = (type: string) => parts.find((part) => part.type === type)?.value ?? "";
  const [whole, fraction] = digits.replace(/^-/, "").split(".");
  const grouped = flags.includes(",") ? whole.replace(/\B(?=(?:\d{3})+$)/g, symbol("group")) : whole;
  const body = fraction === undefined ? grouped : grouped + symbol("decimal") + fraction;
  const negative = flags.includes("(") ? ["(", ")"] : ["-", ""];
  const [sign, end] = digits.startsWith("-") ? negative : [/[+ ]/.exec(flags)?.[0] ?? "", ""];
  const start = sign + (flags.includes("#") ? ({ x: "0x", o: "0" }[conversion] ?? "") : "");
  return start + (body + end).padStart(flags.includes("0") ? width - start.length : 0, "0");
}

function converted(value: JavaValue, specifier: Specifier, language: string, environment: JavaEnvironment): string {
  const { conversion, precision } = specifier;
  if (conversion === "b") return String(value !== null && value !== false);
  if (conversion === "s" || value === null) return javaText(value, environment).slice(0, precision);
  if (conversion !== "c") return numberText(value, specifier, language);
  const state = value instanceof JavaObject ? value.state : value;
  return typeof state === "number" ? String.fromCodePoint(state) : javaText(value, environment);
}

export function formatText(template: string, args: JavaValue[], environment: JavaEnvironment, language = "en"): string {
  let next = 0;
  let latest = -1;
  return template.replace(SPECIFIER, (all, index, flags: string, width, precision, letter: string) => {
    if (letter === "%" || letter === "n") return letter === "n" ? "\n" : "%";
    if (!/^[bBsScCdoxXeEf]$/.test(letter)) raise("java.util.UnknownFormatConversionException", all);
    if (!flags.includes("<")) latest = index ? Number(index) - 1 : next++;
    if (latest < 0 || latest >= args.length) raise("java.util.MissingFormatArgumentException", all);
    const conversion = letter.toLowerCase();
    const specifier = { flags, conversion, width: Number(width ?? 0), precision: precision && Number(precision) };
    const text = converted(args[latest] ?? null, specifier, language, environment);
    const cased = letter === conversion ? text : text.toUpperCase();
    return flags.includes("-") ? cased.padEnd(specifier.width) : cased.padStart(specifier.width);
  });
}
