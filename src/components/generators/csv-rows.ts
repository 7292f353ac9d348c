import { CsvError, type Options, parse } from "csv-parse/sync";
import { ImagoError } from "../../errors.js";

const LENIENT: Options = { record_delimiter: ["\r\n", "\n", "\r"], relax_column_count: true, relax_quotes: true };
/** Excel reads, and some programs write, a first line that names the separator. */
const SEPARATOR_LINE = /^"?sep=(.)"?(?:\r\n?|\n)/i;
const SAMPLED_ROWS = 20;

/** The rows of a CSV text. A blank line is a row of one empty field. */
export function parseRows(saved: string, uri: string, separator?: string, quote = '"'): string[][] {
  const [firstLine = "", named] = SEPARATOR_LINE.exec(saved) ?? [];
  const text = saved.slice(firstLine.length);
  const options = { ...LENIENT, quote, escape: quote };
  try {
    const delimiter = named ?? separator ?? likelySeparator(text, options);
    // People type a space after the separator. The quote that follows it must still open a field.
    const ltrim = text.includes(`${delimiter} ${quote}`);
    return parse(text, { ...options, delimiter, ltrim });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (error.code !== "CSV_QUOTE_NOT_CLOSED") throw new ImagoError("IMAGO_ILL_FORMED", error.message, { uri });
    const message =
      `a field of row ${Number(error.records) + 1} opens with ${quote} and is never closed. ` +
      `Close it, and write ${quote}${quote} for a ${quote} inside it.`;
    throw new ImagoError("IMAGO_ILL_FORMED", message, { uri });
  }
}

/** Spreadsheets save with semicolons where the comma is the decimal sign, and with tabs as "text". */
function likelySeparator(text: string, options: Options): string {
  const makesTable = (delimiter: string): boolean => {
    const sampling = { delimiter, to: SAMPLED_ROWS, skip_empty_lines: true, skip_records_with_error: true };
    const rows = parse(text, { ...options, ...sampling });
    return rows.length > 1 && rows.every((row) => row.length > 1 && row.length === rows[0].length);
  };
  return [",", ";", "\t"].find(makesTable) ?? ",";
}
