import { type Configuration, setting } from "../../config/configuration.js";
import { ImagoError } from "../../base/errors.js";
import { DateFormatError, formatJavaDate, PLAIN_DATE } from "../../engine/text/java-date-format.js";
import { defineModule } from "./define.js";

/** The time now, in the declared format or else in the one that is asked for. */
export const dateModule = defineModule("date", ["DateInputModule"], (pattern, context, configuration) => {
  context.uncacheable("the page depends on the date");
  try {
    return formatJavaDate(Date.now(), setting(configuration, "format") ?? pattern);
  } catch (error) {
    // Sites rely on this: {date:now} and {date:currentDate} are not patterns.
    if (error instanceof DateFormatError) return formatJavaDate(Date.now(), PLAIN_DATE, { locale: "en" });
    throw error;
  }
});

/** A whole number from `min` to `max`. */
export const randomModule = defineModule("random", ["RandomNumberModule"], (_name, context, configuration) => {
  context.uncacheable("the page depends on a random number");
  const min = limit(configuration, "min") ?? 0n;
  const max = limit(configuration, "max") ?? 2n ** 63n - 1n;
  return String(min + BigInt(Math.floor(Math.random() * Number(max - min + 1n))));
});

function limit(configuration: Configuration, name: string): bigint | undefined {
  const text = setting(configuration, name);
  if (text === undefined) return undefined;
  if (/^-?\d+$/.test(text)) return BigInt(text);
  const message = `<${name}> of the input module "${configuration.attributes.name}" must be a whole number, not "${text}".`;
  throw new ImagoError("IMAGO_CONFIGURATION", message);
}
