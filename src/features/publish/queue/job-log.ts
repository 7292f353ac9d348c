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

export const GIVEN_BACK = "The worker gave the job back, so it will run again.";
export const WORKER_LOST = "The worker died or stopped answering, so the job will run again.";

export function lostForGood(losses: number): string {
  return (
    `The worker died or stopped answering ${losses} times while it ran this job, so the job has failed. ` +
    "Try the document with imago publish to see why."
  );
}
