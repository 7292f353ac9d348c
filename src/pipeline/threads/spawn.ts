import { Worker } from "node:worker_threads";

// This imports nothing of ours, so that a server can start its first thread before it loads the rest.

/** Enough for templates to recurse tens of thousands deep. */
const STACK_MB = 64;

/** The `workerData` of a thread that has no job yet, and so has the time to load what most jobs need. */
export const AHEAD = "ahead";

/** A thread that loads its code, and then waits for its `ThreadData`. */
export function spawnThread(entry: URL, heapBytes: number, workerData?: typeof AHEAD): Worker {
  return new Worker(entry, {
    workerData,
    resourceLimits: { stackSizeMb: STACK_MB, maxOldGenerationSizeMb: heapBytes / 2 ** 20 },
    // The flags of the program that embeds us, such as --input-type, may not suit a thread.
    execArgv: [],
  });
}
