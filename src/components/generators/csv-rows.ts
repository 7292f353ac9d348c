import { CsvError, type Options, parse } from "csv-parse/sync";
import { ImagoError } from "../../base/errors.js";
import { chooseSeparator } from "./csv-separator.js";

const LENIENT: Options = { record_delimiter: ["\r\n", "\n", "\r"], relax_column_count: true, relax_quotes: true };
/** Excel reads, and some programs write, a first line that names the separator. */
const SEPARATOR_LINE = /^"?sep=(.)"?(?:\r\n?|\n)/i;

export interface Dialect {
  readonly separator?: string;
  readonly quote?: string;
}

/** The rows of a CSV text. A blank line is a row of one empty field. */
export function parseRows(
  saved: string,
  uri: string,
  { separator, quote = '"' }: Dialect,
  warn: (message: string) => void,
): string[][] {
  const [firstLine = "", named] = SEPARATOR_LINE.exec(saved) ?? [];
  const text = saved.slice(firstLine.length);
  const options = { ...LENIENT, quote, escape: quote };
  try {
    const delimiter = chooseSeparator(text, options, named ?? separator, (doubt) => warn(`${uri} ${doubt}`));
    return parse(text, { ...options, delimiter, ltrim: isPadded(text, delimiter, quote) });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (error.code !== "CSV_QUOTE_NOT_CLOSED") throw new ImagoError("IMAGO_ILL_FORMED", error.message, { uri });
    const message =
      `a field of row ${Number(error.records) + 1} opens with ${quote} and is never closed. ` +
      `Close it, and write ${quote}${quote} for a ${quote} inside it.`;
    throw new ImagoError("IMAGO_ILL_FORMED", message, { uri });
  }
}

/** People type a space after the separator. That shows where it is never missing, or stands before an opening quote. */
function isPadded(text: string, delimiter: string, quote: string): boolean {
  const unquoted = text
    .split(quote)
    .filter((_, index) => index % 2 === 0)
    .join(quote);
  if (unquoted.includes(`${delimiter} ${quote}`)) return true;
  return unquoted.includes(delimiter) && !unquoted.replaceAll(`${delimiter} `, "").includes(delimiter);
}
