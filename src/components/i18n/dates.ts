import { ImagoError } from "../../base/errors.js";
import { type DateType, patternOfStyle, STYLES } from "../../engine/text/date-styles.js";
import { DateFormatError, formatJavaDate } from "../../engine/text/java-date-format.js";
import { parseJavaDate } from "../../engine/text/java-date-parse.js";
import type { XmlNode } from "../../engine/xml/node.js";
import { intlTag, type Locale, parseLocale } from "../../engine/text/locale.js";

export function isDateType(type: string): type is DateType {
  return type === "date" || type === "time" || type === "date-time";
}

/** Reads `value` by the element's src-pattern and src-locale, and writes it by its pattern and locale. */
export function formatDate(value: string | undefined, type: DateType, element: XmlNode, locale: Locale): string {
  const notation = (prefix: string): [pattern: string, tag: string] => {
    const tag = intlTag(parseLocale(element.attribute(`${prefix}locale`), locale));
    const pattern = element.attribute(`${prefix}pattern`) ?? "medium";
    const style = STYLES.find((each) => each === pattern.toLowerCase());
    return [style ? patternOfStyle(type, style, tag) : pattern, tag];
  };
  try {
    const time = value === undefined ? Date.now() : readTime(value, ...notation("src-"));
    const [pattern, tag] = notation("");
    return formatJavaDate(time, pattern, { locale: tag });
  } catch (error) {
    if (!(error instanceof DateFormatError)) throw error;
    throw new ImagoError("IMAGO_COMPONENT", `in <${element.name.lexical}>, ${error.message}.`, element.location);
  }
}

function readTime(value: string, pattern: string, tag: string): number {
  const parsed = parseJavaDate(value, pattern, { locale: tag }, () => new Date().getFullYear());
  if (parsed) return parsed.time;
  throw new DateFormatError(`"${value}" does not fit the pattern "${pattern}"; give its own as src-pattern`);
}
