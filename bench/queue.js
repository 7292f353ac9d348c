import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Publications } from "../dist/features/publish/publications.js";
import { decimal } from "./figures.js";

const JOBS = 5000;
const POLL_MS = 10;

const emptyCompiler = { compile: async () => [] };
const problemsOnly = { debug() {}, info() {}, warn: console.error, error: console.error };

/** Submits jobs that do nothing, and has one worker take and finish them, one at a time. Each gets its output folder. */
export async function measureQueue({ folder, signal }) {
  const publications = Publications.open(join(folder, ".queue"), emptyCompiler, problemsOnly);
  try {
    const began = performance.now();
    for (let id = 1; id <= JOBS; id++) {
      await publications.submit({ id: String(id), source: "book.xml", toolchain: "html", parameters: {} });
    }
    await publications.startWorker(1);
    while (["queued", "running"].includes((await publications.get(String(JOBS))).status)) {
      await sleep(POLL_MS, undefined, { signal });
    }
    const seconds = (performance.now() - began) / 1000;
    const done = (await publications.list()).filter(({ status }) => status === "done").length;
    if (done !== JOBS) throw new Error(`only ${done} of ${JOBS} empty jobs were done`);
    return [[`${decimal(JOBS, 0)} empty jobs submitted, taken and finished`, `${decimal(JOBS / seconds, 0)} jobs/s`]];
  } finally {
    await publications.close();
  }
}
