const MOST_LINES = 200;
const LONGEST_LINE = 1000;
const GAP = "(earlier lines are left out)";

/** A log with more lines, within its bounds. The end is kept, since that is where a failure is told. */
export function extendLog(log: readonly string[], lines: readonly string[]): string[] {
  const all = [...log, ...lines.map(shortened)];
  return all.length > MOST_LINES ? [GAP, ...all.slice(1 - MOST_LINES)] : all;
}

function shortened(line: string): string {
  return line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE - 1)}…` : line;
}
