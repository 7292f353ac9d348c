import { setTimeout as sleep } from "node:timers/promises";
import { decimal, duration, median, megabytes } from "./figures.js";
import { withImago } from "./server.js";
import { documentPage, writeDocument } from "./site.js";

const ROUNDS = 5;
/** The server waits out the clock tick of an edit just made, and that wait is no part of rendering. */
const SETTLE_MS = 50;

/** Times a 1 MB and a 10 MB document through XSLT, with and without parsing. */
export function measureScale(run) {
  return withImago(run, async (server) => {
    const small = await timeDocument(server, run.folder, "1m");
    const large = await timeDocument(server, run.folder, "10m");
    const rows = ["edited", "unchanged"].flatMap((state) => [
      [`1 MB, file ${state}, median of ${ROUNDS}`, duration(small[state])],
      [`10 MB, file ${state}, median of ${ROUNDS}`, duration(large[state])],
      [`10 MB to 1 MB, file ${state}`, `${decimal(large[state] / small[state], 1)} times`],
    ]);
    return [...rows, ["Peak resident memory", megabytes(server.memory().peak)]];
  });
}

async function timeDocument(server, folder, size) {
  const page = documentPage("fresh", size);
  // Untimed: the first request also compiles the stylesheet.
  await server.check(page);

  const edited = [];
  const unchanged = [];
  for (let round = 0; round < ROUNDS; round++) {
    const title = `Edit ${round}`;
    writeDocument(folder, size, title);
    await sleep(SETTLE_MS);
    edited.push(await server.check({ ...page, holds: `<h1>${title}</h1>` }));
    unchanged.push(await server.check(page));
  }
  return { edited: median(edited), unchanged: median(unchanged) };
}
