import { nameOfCode } from "../../xml/names.js";
import { hasDigit } from "../../xpath/format/digit-pattern.js";
import { inDigitFamily, zeroOf } from "../../xpath/format/digits.js";
import { DEFAULT_DECIMAL_FORMAT, type DecimalFormat } from "../../xpath/format/number.js";
import { characterIn, textIn } from "./attributes.js";
import type { StyleElement } from "./element.js";
import { checkAgreement, groupedByName, type Ranked } from "./precedence.js";
import type { Reading } from "./reading.js";

/** The characters that have a meaning in a picture. */
const SIGNS = {
  "decimal-separator": "decimalSeparator",
  "grouping-separator": "groupingSeparator",
  "exponent-separator": "exponentSeparator",
  percent: "percent",
  "per-mille": "perMille",
  "zero-digit": "zeroDigit",
  digit: "digit",
  "pattern-separator": "patternSeparator",
} as const;
const TEXTS = { infinity: "infinity", NaN: "nan" } as const;
const PROPERTIES = { ...SIGNS, ...TEXTS, "minus-sign": "minusSign" } as const;

/** Section 5.4. */
export function readDecimalFormats(declarations: readonly Ranked[], reading: Reading): void {
  for (const [name, group] of groupedByName(declarations)) {
    const format = group.reduce((merged, { element }) => withProperties(merged, element), DEFAULT_DECIMAL_FORMAT);
    checkAgreement(group, Object.keys(PROPERTIES), "XTSE1290");
    checkSigns(format, group[group.length - 1].element);
    reading.decimalFormats.set(nameOfCode(name), format);
  }
}

function withProperties(format: DecimalFormat, element: StyleElement): DecimalFormat {
  const given = Object.entries(PROPERTIES)
    .filter(([attribute]) => element.has(attribute))
    .map(([attribute, property]) => [property, (attribute in TEXTS ? textIn : characterIn)(element, attribute)]);
  return { ...format, ...Object.fromEntries(given) };
}

function checkSigns(format: DecimalFormat, element: StyleElement): void {
  const { zeroDigit } = format;
  if (!hasDigit(zeroDigit) || zeroOf(zeroDigit) !== zeroDigit)
    element.slip("XTSE1295", `"${zeroDigit}" is not a digit for zero.`);
  const signs = [
    ...Object.values(SIGNS).map((property) => format[property]),
    ...Array.from(inDigitFamily("123456789", zeroDigit)),
  ];
  const repeated = signs.find((sign, index) => signs.indexOf(sign) !== index);
  if (repeated) element.slip("XTSE1300", `the decimal format gives "${repeated}" two meanings.`);
}
