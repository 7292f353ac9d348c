// java.text.NumberFormat, DecimalFormat and DecimalFormatSymbols.
import { Decimal } from "decimal.js";
import { messageOf } from "../../../base/errors.js";
import { DEFAULT_LOCALE, type Locale } from "../../text/locale.js";
import { type NumberStyle, numberLocale } from "../../text/number-locale.js";
import { JavaDecimalFormat, type NumberSymbols, symbolsOf } from "../../xpath/format/java-decimal-format.js";
import { defineClass, type JavaClass, JavaObject, raise } from "../definition.js";
import { javaText, lineageOf } from "../objects.js";
import { POSITION, type PositionObject } from "./date-formats.js";
import { withOptionalLocale } from "./locales.js";

const NUMBER_FORMAT = "java.text.NumberFormat";
const DECIMAL_FORMAT = "java.text.DecimalFormat";
const SYMBOLS = "java.text.DecimalFormatSymbols";

type SymbolsObject = JavaObject<NumberSymbols>;

const symbolsFor = (locale: Locale): SymbolsObject => new JavaObject(SYMBOLS, symbolsOf(numberLocale(locale)));

function readingPattern<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    return raise("IllegalArgumentException", messageOf(error));
  }
}

export function decimalFormatOf(pattern: string, locale: Locale, symbols = symbolsFor(locale)): JavaDecimalFormat {
  return readingPattern(() => new JavaDecimalFormat(pattern, symbols.state));
}

export function numberFormatOf(style: NumberStyle | "integer", locale: Locale): JavaDecimalFormat {
  if (style !== "integer") return JavaDecimalFormat.ofStyle(style, numberLocale(locale));
  const format = numberFormatOf("decimal", locale);
  format.settings.fraction.most = 0;
  format.parsesIntegerOnly = true;
  return format;
}

/** Undefined unless the value is one of Java's Numbers. */
export function numberIn(value: unknown): number | Decimal | undefined {
  if (typeof value === "number") return value;
  if (!(value instanceof JavaObject) || !lineageOf(value.className).includes("java.lang.Number")) return undefined;
  return typeof value.state === "number" ? value.state : new Decimal(javaText(value));
}

export function formatNumberObject(format: JavaDecimalFormat, value: unknown): string {
  return format.format(numberIn(value) ?? raise("IllegalArgumentException", "Cannot format given Object as a Number"));
}

/** A Long where that loses nothing, or else a Double. */
function boxed(value: Decimal): unknown {
  const number = value.toNumber();
  const isLong = Number.isInteger(number) && Math.abs(number) < 2 ** 63 && !Object.is(number, -0);
  return isLong ? new JavaObject("java.lang.Long", number) : number;
}

function parse(format: JavaDecimalFormat, text: string): unknown {
  return boxed((format.parse(text) ?? raise("java.text.ParseException", `Unparseable number: "${text}"`)).value);
}

function parseFrom(format: JavaDecimalFormat, text: string, { state }: PositionObject): unknown {
  const parsed = format.parse(text.slice(state.index));
  state.index += parsed?.length ?? 0;
  return parsed ? boxed(parsed.value) : null;
}

/** The getter and the setter of what `holderOf` keeps under `key`. */
function property<State, Holder>(declaration: string, holderOf: (state: State) => Holder, key: keyof Holder) {
  const [type, name] = declaration.split(" ");
  return {
    [`${type} ${type === "boolean" ? "is" : "get"}${name}()`]: (state: State) => holderOf(state)[key],
    [`void set${name}(${type})`]: (state: State, value: Holder[keyof Holder]) => (holderOf(state)[key] = value),
  };
}

const itself = <State>(state: State): State => state;
const settingsOf = ({ settings }: JavaDecimalFormat) => settings;
const partOf =
  <Part extends keyof JavaDecimalFormat["settings"]>(part: Part) =>
  ({ settings }: JavaDecimalFormat) =>
    settings[part];

function factory(name: string, style: NumberStyle | "integer") {
  const make = (locale: Locale) => new JavaObject(DECIMAL_FORMAT, numberFormatOf(style, locale));
  return withOptionalLocale(`${NUMBER_FORMAT} get${name}Instance()`, make);
}

/** In the order of decimal.js's numbers for them. */
const ROUNDING_MODES = ["UP", "DOWN", "CEILING", "FLOOR", "HALF_UP", "HALF_DOWN", "HALF_EVEN"];

const numberFormat = defineClass<JavaDecimalFormat>({
  name: NUMBER_FORMAT,
  supertypes: ["java.text.Format"],
  statics: {
    ...factory("", "decimal"),
    ...factory("Number", "decimal"),
    ...factory("Integer", "integer"),
    ...factory("Percent", "percent"),
    ...factory("Currency", "currency"),
  },
  methods: {
    "String format(double)": formatNumberObject,
    "String format(Object)": formatNumberObject,
    "Number parse(String)": parse,
    [`Number parse(String, ${POSITION})`]: parseFrom,
    "Object parseObject(String)": parse,
    "void setRoundingMode(java.math.RoundingMode)": (self, mode) => {
      const index = ROUNDING_MODES.indexOf(javaText(mode));
      if (index < 0) raise("UnsupportedOperationException", `a format cannot round by ${javaText(mode)}`);
      self.rounding = index as Decimal.Rounding;
    },
    ...property("int MinimumIntegerDigits", partOf("integer"), "least"),
    ...property("int MaximumIntegerDigits", partOf("integer"), "most"),
    ...property("int MinimumFractionDigits", partOf("fraction"), "least"),
    ...property("int MaximumFractionDigits", partOf("fraction"), "most"),
    ...property("boolean GroupingUsed", settingsOf, "isGrouped"),
    ...property("boolean ParseIntegerOnly", itself<JavaDecimalFormat>, "parsesIntegerOnly"),
  },
});

const decimalFormat = defineClass<JavaDecimalFormat>({
  name: DECIMAL_FORMAT,
  supertypes: [NUMBER_FORMAT],
  constructors: {
    "()": () => numberFormatOf("decimal", DEFAULT_LOCALE),
    "(String)": (pattern) => decimalFormatOf(pattern, DEFAULT_LOCALE),
    [`(String, ${SYMBOLS})`]: (pattern: string, symbols: SymbolsObject) =>
      decimalFormatOf(pattern, DEFAULT_LOCALE, symbols),
  },
  methods: {
    "void applyPattern(String)": (self, pattern) => readingPattern(() => self.applyPattern(pattern)),
    [`${SYMBOLS} getDecimalFormatSymbols()`]: ({ symbols }: JavaDecimalFormat) =>
      new JavaObject(SYMBOLS, { ...symbols }),
    [`void setDecimalFormatSymbols(${SYMBOLS})`]: (self: JavaDecimalFormat, { state }: SymbolsObject) =>
      (self.symbols = { ...state }),
    "void setPositivePrefix(String)": ({ settings }, text) => (settings.positive.prefix = text),
    "void setPositiveSuffix(String)": ({ settings }, text) => (settings.positive.suffix = text),
    "void setNegativePrefix(String)": ({ settings }, text) => (settings.negative.prefix = text),
    "void setNegativeSuffix(String)": ({ settings }, text) => (settings.negative.suffix = text),
    ...property("int GroupingSize", settingsOf, "groupingSize"),
    ...property("int Multiplier", settingsOf, "multiplier"),
    ...property("boolean DecimalSeparatorAlwaysShown", settingsOf, "keepsPoint"),
  },
});

const symbol = (declaration: string, key: keyof NumberSymbols) => property(declaration, itself<NumberSymbols>, key);

const decimalFormatSymbols = defineClass<NumberSymbols>({
  name: SYMBOLS,
  constructors: withOptionalLocale("()", symbolsFor),
  statics: withOptionalLocale(`${SYMBOLS} getInstance()`, symbolsFor),
  methods: {
    ...symbol("char DecimalSeparator", "decimalSeparator"),
    ...symbol("char MonetaryDecimalSeparator", "decimalSeparator"),
    ...symbol("char GroupingSeparator", "groupingSeparator"),
    ...symbol("char MinusSign", "minusSign"),
    ...symbol("char ZeroDigit", "zeroDigit"),
    ...symbol("String NaN", "nan"),
    ...symbol("String Infinity", "infinity"),
    ...symbol("String CurrencySymbol", "currencySymbol"),
    ...symbol("String InternationalCurrencySymbol", "currencyCode"),
  },
});

export const numberFormatClasses: JavaClass[] = [numberFormat, decimalFormat, decimalFormatSymbols];
