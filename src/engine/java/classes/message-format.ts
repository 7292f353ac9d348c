// java.text.MessageFormat.
import { patternOfStyle, STYLES } from "../../text/date-styles.js";
import { DEFAULT_LOCALE, intlTag, type Locale } from "../../text/locale.js";
import { defineClass, type JavaClass, type JavaEnvironment, JavaObject, raise } from "../definition.js";
import { javaText } from "../objects.js";
import { dateFormatOf, formatDate } from "./date-formats.js";
import { DATE } from "./dates.js";
import { withOptionalLocale } from "./locales.js";
import { decimalFormatOf, formatNumberObject, numberFormatOf, numberIn } from "./number-formats.js";

interface Message {
  pattern: string;
  readonly locale: Locale;
}

const QUOTED = /''|'((?:[^']|'')*)'?/g;

const unquoted = (text: string): string =>
  text.replace(QUOTED, (_all, inner?: string) => inner?.replaceAll("''", "'") ?? "'");

const refuse = (detail: string): never => raise("IllegalArgumentException", detail);

/** Text and what stands in braces, by turns. */
function piecesOf(pattern: string): string[] {
  const pieces = [""];
  let depth = 0;
  for (const [token] of pattern.matchAll(/'[^']*'?|[{}]|[^'{}]+/g)) {
    const isOuterBrace = token === "{" ? depth++ === 0 : token === "}" && depth > 0 && --depth === 0;
    if (isOuterBrace) pieces.push("");
    else pieces[pieces.length - 1] += token;
  }
  return depth === 0 ? pieces : refuse("Unmatched braces in the pattern.");
}

/** java.text.ChoiceFormat: the last text whose limit the number reaches, or else the first. */
function chosen(choices: string, number: number): string {
  const texts = (choices.match(/(?:'[^']*'|[^|])+/g) ?? []).flatMap((choice, index) => {
    const [, limitText, relation, text] =
      /^([^#<≤]*)([#<≤])(.*)$/s.exec(choice) ?? refuse(`Choice Pattern incorrect: ${choices}`);
    const limit = Number(limitText.replace("∞", "Infinity"));
    return index === 0 || (relation === "<" ? number > limit : number >= limit) ? [text] : [];
  });
  return unquoted(texts.at(-1) ?? "");
}

function writePlace(place: string, locale: Locale, values: readonly unknown[], environment: JavaEnvironment): string {
  const [, index, typeText = "", style = ""] =
    /^(\d+)(?:,([^,]*)(?:,(.*))?)?$/s.exec(place) ?? refuse(`can't parse argument number: ${place}`);
  if (Number(index) >= values.length) return `{${index}}`;
  const value = values[Number(index)];
  if (value === null) return "null";
  const [type, keyword] = [typeText, style].map((word) => word.trim().toLowerCase());
  const asDate = (pattern: string) => formatDate(dateFormatOf(locale, pattern).state, value);
  if (type === "date" || type === "time") {
    const named = STYLES.find((each) => each === (keyword || "medium"));
    return asDate(named ? patternOfStyle(type, named, intlTag(locale)) : style);
  }
  if (type === "choice") {
    const text = chosen(style, Number(numberIn(value) ?? refuse("Cannot format given Object as a Number")));
    return text.includes("{") ? write({ pattern: text, locale }, values, environment) : text;
  }
  if (type === "number" || (type === "" && numberIn(value) !== undefined)) {
    const named =
      keyword === "" ? "decimal" : (["integer", "percent", "currency"] as const).find((each) => each === keyword);
    return formatNumberObject(named ? numberFormatOf(named, locale) : decimalFormatOf(style, locale), value);
  }
  if (type !== "") refuse(`unknown format type: ${typeText}`);
  const isDate = value instanceof JavaObject && value.className === DATE;
  return isDate ? asDate(patternOfStyle("date-time", "short", intlTag(locale))) : javaText(value, environment);
}

function write({ pattern, locale }: Message, values: readonly unknown[], environment: JavaEnvironment): string {
  return piecesOf(pattern)
    .map((piece, index) => (index % 2 === 0 ? unquoted(piece) : writePlace(piece, locale, values, environment)))
    .join("");
}

const messageFormat = defineClass<Message>({
  name: "java.text.MessageFormat",
  supertypes: ["java.text.Format"],
  constructors: withOptionalLocale("(String)", (locale, pattern: string) => ({ pattern, locale })),
  statics: {
    "String format(String, Object...)": (pattern, values, environment) =>
      write({ pattern, locale: DEFAULT_LOCALE }, values, environment),
  },
  methods: {
    "String format(Object[])": write,
    "void applyPattern(String)": (self, pattern) => (self.pattern = pattern),
    "String toPattern()": ({ pattern }) => pattern,
  },
});

export const messageFormatClasses: JavaClass[] = [messageFormat];
