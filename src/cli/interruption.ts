import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** Hears Ctrl-C and SIGTERM, with the exit code that a shell expects for each. Gives the way to stop listening. */
export function onInterrupt(listener: (exitCode: number) => void): () => void {
  const heard = (signal: (typeof SIGNALS)[number]): void => listener(128 + constants.signals[signal]);
  for (const signal of SIGNALS) process.on(signal, heard);
  return () => {
    for (const signal of SIGNALS) process.off(signal, heard);
  };
}

/** A second signal ends the process at once. */
export function firstInterrupt(): Promise<void> {
  return new Promise((resolve) => {
    const stopListening = onInterrupt(() => {
      stopListening();
      resolve();
    });
  });
}

/** Lets work clear up after Ctrl-C, and then says what is left. A second signal ends the process at once. */
export async function interruptible(outcome: string, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const interruption = new AbortController();
  const stopListening = onInterrupt((exitCode) => {
    stopListening();
    process.exitCode = exitCode;
    interruption.abort();
  });
  try {
    await work(interruption.signal);
    process.exitCode = 0;
  } catch (error) {
    if (!interruption.signal.aborted) throw error;
    process.stderr.write(`imago: interrupted. ${outcome}\n`);
  } finally {
    stopListening();
  }
}
