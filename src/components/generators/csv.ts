import { flag } from "../../config/configuration.js";
import { defineGenerator } from "../../pipeline/component.js";
import { numberParameter } from "../step-parameters.js";
import { readText } from "./read-text.js";
import { vocabulary } from "./vocabulary.js";

/** Emits the CSV file at `src` as numbered records and fields. Empty ones are left out, but use up their number. */
export const csvGenerator = defineGenerator({
  name: "csv",
  javaClasses: ["org.apache.cocoon.generation.CSVGenerator"],
  async generate(step, context) {
    const { encoding, separator, escape: quote } = step.parameters;
    const limit = numberParameter(step, "max-records") ?? -1;
    const source = context.open(step.src);
    const { parseRows } = await import("./csv-rows.js");
    const dialect = { separator: characterOf(separator), quote: characterOf(quote) };
    const rows = parseRows(await readText(source, encoding), source.uri, dialect, (doubt) => context.log.warn(doubt));
    const headerIndex = flag(step.parameters["process-headers"]) ? headerIndexOf(rows) : -1;
    const titles = rows.slice(0, Math.max(0, headerIndex)).filter(hasContent);
    const header: readonly string[] = rows[headerIndex]?.map((name) => name.trim()) ?? [];
    const records = rows.slice(headerIndex + 1, limit < 0 ? undefined : headerIndex + 1 + limit);

    return (out) => {
      const element = vocabulary(out, "http://apache.org/cocoon/csv/1.0", "csv");
      // Stylesheets see Cocoon's indentation, in position() and in copied text.
      const writeRow = (name: string, row: readonly string[], number?: number): void => {
        if (!hasContent(row)) return;
        out.text("\n    ");
        element(name, { number }, () => {
          for (const [index, value] of row.entries()) {
            if (value === "") continue;
            out.text("\n        ");
            if (row === header) element("column", { number: index + 1 }, value);
            else element("field", { number: index + 1, column: header[index] || undefined }, value);
          }
          out.text("\n    ");
        });
      };
      element("document", {}, () => {
        for (const [title] of titles) {
          out.text("\n    ");
          element("comment", {}, title);
        }
        writeRow("header", header);
        for (const [index, record] of records.entries()) writeRow("record", record, index + 1);
        out.text("\n");
      });
    };
  },
});

/** Cocoon takes the first character, and so makes nothing of " ;" or of `\t`. */
function characterOf(parameter = ""): string | undefined {
  return (parameter.trim().replace("\\t", "\t") || parameter).at(0);
}

/** Rows above a table that fill only their first field are its titles, and name no columns. */
function headerIndexOf(rows: readonly string[][]): number {
  const isWide = (row: readonly string[]): boolean => hasContent(row.slice(1));
  const firstWide = rows.findIndex(isWide);
  const table = rows.slice(firstWide).filter(hasContent);
  const isTable = table.length > 1 && table.filter(isWide).length > table.length / 2;
  return isTable ? firstWide : rows.findIndex(hasContent);
}

function hasContent(row: readonly string[]): boolean {
  return row.some((value) => value.trim() !== "");
}
