import { setTimeout as sleep } from "node:timers/promises";
import { duration, median, megabytes } from "./figures.js";
import { withImago } from "./server.js";
import { documentPage, withFreshSite } from "./site.js";

const ROUNDS = 3;
const IDLE_MS = 1000;

/** Times a new process up to its first XSLT page, then reads its memory at rest. */
export async function measureStart(run) {
  const times = [];
  const memories = [];
  for (let round = 0; round < ROUNDS; round++) {
    // A new site each time, so that nothing which an earlier server stored shortens the start.
    await withFreshSite((folder) => {
      const began = performance.now();
      return withImago({ ...run, folder }, async (server) => {
        await server.check(documentPage("cached", "20k"));
        times.push(performance.now() - began);
        await sleep(IDLE_MS);
        memories.push(server.memory().resident);
      });
    });
  }
  return [
    [`Process start to first page, median of ${ROUNDS}`, duration(median(times))],
    [`Idle resident memory after that page, median of ${ROUNDS}`, megabytes(median(memories))],
  ];
}
