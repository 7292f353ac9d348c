import { NO_NAME, nameOfCode } from "../../xml/names.js";
import type { StaticContext } from "../context.js";
import { fail } from "../error.js";
import { DEFAULT_LANGUAGE, formatDateTime } from "../format/date.js";
import { formatInteger } from "../format/integer.js";
import { DEFAULT_DECIMAL_FORMAT, formatNumber } from "../format/number.js";
import { resolveName } from "../names.js";
import { xs } from "../values/atomic-types.js";
import { type Atomic, TextValue } from "../values/items.js";
import { define, type FunctionDefinition } from "./definition.js";

// F&O 4.6, 4.7 and 9.8: numbers and dates as text.

function formatNumberIn(statics: StaticContext, value: Atomic | undefined, picture: string, name?: string): string {
  const format =
    name === undefined
      ? (statics.decimalFormats?.get(NO_NAME) ?? DEFAULT_DECIMAL_FORMAT)
      : statics.decimalFormats?.get(nameOfCode(resolveName(name, statics.namespaces, "FODF1280").fingerprint));
  return formatNumber(
    value,
    picture,
    format ?? fail("FODF1280", `no decimal format is named "${name}".`),
    statics.dialect,
  );
}

export const formattingFunctions: readonly FunctionDefinition[] = [
  define("format-number(numeric?, xs:string [, xs:string?]) as xs:string", formatNumberIn, { needs: ["static"] }),
  define("format-integer(xs:integer?, xs:string [, xs:string?]) as xs:string", formatInteger),
  ...["dateTime", "date", "time"].flatMap((type) =>
    ["xs:string", "xs:string, xs:string?, xs:string?, xs:string?"].map((rest) =>
      define(`format-${type}(xs:${type}?, ${rest}) as xs:string?`, formatDateTime, { needs: ["static"] }),
    ),
  ),
  define("default-language() as xs:language", () => new TextValue(xs.language, DEFAULT_LANGUAGE)),
];
