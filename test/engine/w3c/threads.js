import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { FAILED } from "./report.js";

const LIMITS = { stackSizeMb: 64, maxOldGenerationSizeMb: 2048 };

async function startWorker() {
  const worker = new Worker(new URL("worker.js", import.meta.url), { resourceLimits: LIMITS });
  await once(worker, "message");
  return worker;
}

/** Gives each case with its verdict. A case that overruns or ends its thread fails, and the thread is replaced. */
export async function runCases(cases, seconds) {
  const results = [];
  const waiting = cases.entries();

  async function work() {
    let worker = await startWorker();
    for (const [index, testCase] of waiting) {
      worker.postMessage(testCase);
      try {
        const [verdict] = await once(worker, "message", { signal: AbortSignal.timeout(seconds * 1000) });
        results[index] = { ...testCase, ...verdict };
      } catch (error) {
        const cause = error.name === "AbortError" ? `no result in ${seconds} s` : `crash: ${error.message}`;
        results[index] = { ...testCase, status: FAILED, cause };
        await worker.terminate();
        worker = await startWorker();
      }
    }
    await worker.terminate();
  }

  await Promise.all(Array.from({ length: Math.min(availableParallelism(), cases.length) }, work));
  return results;
}
