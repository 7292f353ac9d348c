import { type Options, parse } from "csv-parse/sync";

const SAMPLED_ROWS = 100;
const SAMPLED_LENGTH = 1 << 18;
/** Spreadsheets save with semicolons where the comma is the decimal sign, and with tabs as "text". */
const SEPARATORS = [",", ";", "\t"];
/** A comma that is neither a decimal sign nor, by the space after it, part of a sentence. */
const BARE_COMMA = /(?<!\d),(?! )|,(?![\d ])/;

/** What a separator makes of the first rows. */
interface Split {
  readonly delimiter: string;
  /** The most rows on end that it splits, so that titles above the table and notes below it do not count. */
  readonly height: number;
  /** Whether those rows all get the same number of fields. */
  readonly isEven: boolean;
  /** Whether they make up the file, as a few lines of prose with a semicolon do not. */
  readonly isTable: boolean;
}

/** The stated separator, or else the one that makes the best table. `warn` hears of another that fits as well. */
export function chooseSeparator(
  text: string,
  options: Options,
  stated: string | undefined,
  warn: (doubt: string) => void,
): string {
  const sample = text.slice(0, SAMPLED_LENGTH);
  if (stated && splitBy(stated, sample, options).height > 0) return stated;
  const [best, second] = SEPARATORS.map((each) => splitBy(each, sample, options))
    .filter(({ delimiter, isTable }) => isTable || (delimiter === "," && !stated))
    .sort(byFit);
  const isTie = second !== undefined && byFit(best, second) === 0;
  if (!stated && isTie && best.delimiter === "," && !BARE_COMMA.test(sample)) return second.delimiter;
  const chosen = stated ?? best.delimiter;
  const rival = stated ? best : isTie && second;
  if (rival) {
    warn(
      `is split at "${asAttribute(chosen)}", but may be meant to be split at "${asAttribute(rival.delimiter)}". ` +
        `Give the right one as the generator's "separator" parameter.`,
    );
  }
  return chosen;
}

function byFit(a: Split, b: Split): number {
  return b.height - a.height || Number(b.isEven) - Number(a.isEven);
}

function splitBy(delimiter: string, sample: string, options: Options): Split {
  const sampling = { delimiter, to: SAMPLED_ROWS, skip_empty_lines: true, skip_records_with_error: true };
  const widths = parse(sample, { ...options, ...sampling }).map((row) => row.length);
  let run: number[] = [];
  let longest = run;
  let rowsBelow = 0;
  for (const [index, width] of widths.entries()) {
    run = width > 1 ? [...run, width] : [];
    if (run.length <= longest.length) continue;
    longest = run;
    rowsBelow = widths.length - 1 - index;
  }
  const splitRows = widths.filter((width) => width > 1).length;
  return {
    delimiter,
    height: longest.length,
    isEven: new Set(longest).size === 1,
    isTable: splitRows > widths.length / 2 || longest.length > Math.max(1, rowsBelow),
  };
}

/** XML reads a tab that is typed in an attribute as a space. */
function asAttribute(separator: string): string {
  return separator.replace("\t", "&#9;");
}
