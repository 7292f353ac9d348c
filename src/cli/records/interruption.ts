import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** Lets work clear up after Ctrl-C, and then says what is left. A second signal ends the process at once. */
export async function interruptible(outcome: string, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const interruption = new AbortController();
  const interrupt = (name: (typeof SIGNALS)[number]): void => {
    process.exitCode = 128 + constants.signals[name];
    interruption.abort();
  };
  for (const name of SIGNALS) process.once(name, interrupt);
  try {
    await work(interruption.signal);
    process.exitCode = 0;
  } catch (error) {
    if (!interruption.signal.aborted) throw error;
    process.stderr.write(`imago: interrupted. ${outcome}\n`);
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}
