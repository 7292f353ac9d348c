export const PASSED = "passed";
/** An error was expected and raised, under another code. W3C counts that as a pass. */
export const OTHER_CODE = "other code";
export const FAILED = "failed";

const count = (results, status) => results.filter((result) => result.status === status).length;

function row(label, results) {
  const figures = [results.length, ...[PASSED, OTHER_CODE, FAILED].map((status) => count(results, status))];
  return `| ${label} | ${figures.join(" | ")} |`;
}

/** A Markdown table by test set, and the totals. */
export function summary(results) {
  const sets = [...new Set(results.map(({ set }) => set))];
  const inSet = (name) => results.filter(({ set }) => set === name);
  const share = (number) => `${number} of ${results.length} (${((100 * number) / results.length).toFixed(1)}%)`;
  const passed = count(results, PASSED);
  return [
    "| Set | Cases | Passed | Other code | Failed |",
    "| --- | ---: | ---: | ---: | ---: |",
    ...sets.map((name) => row(name, inSet(name))),
    row("All", results),
    "",
    `Passed, with any error code: ${share(passed + count(results, OTHER_CODE))}`,
    `Passed, with the expected code: ${share(passed)}`,
  ].join("\n");
}

/** One line for each case that did not pass outright. */
export function failureLines(results) {
  return results
    .filter(({ status }) => status !== PASSED)
    .map(({ set, name, status, cause }) => `${set}\t${name}\t${status}\t${cause.replace(/\s*[\r\n]\s*/g, "⏎")}\n`)
    .join("");
}
