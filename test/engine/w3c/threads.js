import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { FAILED } from "./report.js";

const LIMITS = { stackSizeMb: 64, maxOldGenerationSizeMb: 2048 };

async function startWorker(script) {
  const worker = new Worker(script, { resourceLimits: LIMITS });
  await once(worker, "message");
  return worker;
}

/** Gives each case with its verdict. A case that overruns or ends its thread fails, and the thread is replaced. */
export async function runCases(cases, script, { seconds, threads }) {
  const results = [];
  const waiting = cases.entries();

  async function work() {
    let worker = await startWorker(script);
    for (const [index, testCase] of waiting) {
      worker.postMessage(testCase);
      try {
        const [verdict] = await once(worker, "message", { signal: AbortSignal.timeout(seconds * 1000) });
        results[index] = { ...testCase, ...verdict };
      } catch (error) {
        const cause = error.name === "AbortError" ? `no result in ${seconds} s` : `crash: ${error.message}`;
        results[index] = { ...testCase, status: FAILED, cause };
        await worker.terminate();
        worker = await startWorker(script);
      }
    }
    await worker.terminate();
  }

  await Promise.all(Array.from({ length: Math.min(threads, cases.length) }, work));
  return results;
}
