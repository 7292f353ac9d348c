import { CsvError, type Options, parse } from "csv-parse/sync";
import { ImagoError } from "../../errors.js";

const LENIENT: Options = { record_delimiter: ["\r\n", "\n", "\r"], relax_column_count: true, relax_quotes: true };
/** Excel reads, and some programs write, a first line that names the separator. */
const SEPARATOR_LINE = /^"?sep=(.)"?(?:\r\n?|\n)/i;
const SAMPLED_ROWS = 20;
const SAMPLED_LENGTH = 1 << 18;
/** Spreadsheets save with semicolons where the comma is the decimal sign, and with tabs as "text". */
const SEPARATORS = [",", ";", "\t"];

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
    const splits = SEPARATORS.map((each) => splitBy(each, text, options));
    const delimiter = named ?? separator ?? likelySeparator(splits);
    const rival = rivalOf(splitBy(delimiter, text, options), splits, Boolean(named ?? separator));
    if (rival) {
      warn(
        `${uri} is split at "${asAttribute(delimiter)}", but may be meant to be split at "${asAttribute(rival)}". ` +
          `Give the right one as the generator's "separator" parameter.`,
      );
    }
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

/** What a separator makes of the first rows. */
interface Split {
  readonly delimiter: string;
  readonly widths: readonly number[];
  /** Of the rows, those that get more than one field. */
  readonly share: number;
}

function splitBy(delimiter: string, text: string, options: Options): Split {
  const sampling = { delimiter, to: SAMPLED_ROWS, skip_empty_lines: true, skip_records_with_error: true };
  const widths = parse(text.slice(0, SAMPLED_LENGTH), { ...options, ...sampling }).map((row) => row.length);
  return { delimiter, widths, share: widths.filter((width) => width > 1).length / (widths.length || 1) };
}

function likelySeparator(splits: readonly Split[]): string {
  const tables = splits.filter(({ widths, share }) => widths.length > 1 && share === 1);
  const even = tables.find(({ widths }) => widths.every((width) => width === widths[0]));
  return (even ?? tables[0])?.delimiter ?? ",";
}

/** Another separator that fits as well. One that was stated is doubted only if it splits nothing. */
function rivalOf(chosen: Split, splits: readonly Split[], isStated: boolean): string | undefined {
  if (isStated && chosen.share > 0) return undefined;
  const rivals = splits.filter(({ delimiter }) => delimiter !== chosen.delimiter);
  return rivals.find(({ share }) => share > 0.5 && share >= chosen.share)?.delimiter;
}

/** XML reads a tab that is typed in an attribute as a space. */
function asAttribute(separator: string): string {
  return separator.replace("\t", "&#9;");
}
