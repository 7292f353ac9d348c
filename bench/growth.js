import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decimal, duration, megabytes } from "./figures.js";
import { CASES, XCONF } from "./growth-cases.js";
import { withImago } from "./server.js";

const FACTOR = 10;
/** Linux counts CPU time in ticks of 10 ms, so a small page is timed over several copies. */
const SMALL_COPIES = 3;

/** Compares the server's CPU time and peak memory for a page with those for one that is ten times the size. */
export async function measureGrowth(run) {
  if (process.platform !== "linux") return [["Time and memory", megabytes(undefined)]];
  const rows = [];
  for (const [number, subject] of CASES.entries()) {
    const folder = join(run.folder, `growth-${number}`);
    layOutSite(folder, subject);
    const [small, large] = await withImago({ ...run, folder }, (server) => costsOf(server, subject), [
      "--workers",
      "1",
    ]);
    const ratio = (part) => `${decimal(large[part] / small[part], 1)} times`;
    rows.push([
      `${subject.name}: ${decimal(subject.size, 0)}, then ${FACTOR} times as many`,
      `CPU ${ratio("time")} (to ${duration(large.time)}), peak memory ${ratio("peak")} (to ${megabytes(large.peak)})`,
    ]);
  }
  return rows;
}

/** Each copy has a folder of its own, so that none finds another's work in a cache. The first only warms up. */
function sizesOf({ size }) {
  return [...Array(1 + SMALL_COPIES).fill(size), FACTOR * size];
}

function layOutSite(folder, subject) {
  const mount = '<map:match pattern="*/**"><map:mount uri-prefix="{1}" src="{1}/"/></map:match>';
  writeFiles(folder, { "sitemap.xmap": sitemap(mount), "cocoon.xconf": XCONF });
  for (const [copy, size] of sizesOf(subject).entries()) {
    const { pipeline, files } = subject.site(size, copy);
    writeFiles(join(folder, String(copy)), { ...files, "sitemap.xmap": sitemap(pipeline) });
  }
}

function writeFiles(folder, files) {
  mkdirSync(folder);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
}

function sitemap(pipeline) {
  return `<map:sitemap xmlns:map="http://apache.org/cocoon/sitemap/1.0">
<map:pipelines><map:pipeline type="noncaching">${pipeline}</map:pipeline></map:pipelines></map:sitemap>`;
}

async function costsOf(server, subject) {
  const pages = sizesOf(subject).map((size, copy) => ({ path: `${copy}/page`, holds: `item ${size}` }));
  const costOf = async (copies) => {
    const before = server.cpuMilliseconds();
    for (const page of copies) await server.check(page);
    return { time: (server.cpuMilliseconds() - before) / copies.length, peak: server.memory().peak };
  };
  await server.check(pages[0]);
  return [await costOf(pages.slice(1, -1)), await costOf(pages.slice(-1))];
}
