import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { duration, median, megabytes } from "./figures.js";
import { IMAGO } from "./program.js";
import { withImago } from "./server.js";
import { documentPage, withFreshSite } from "./site.js";

const ROUNDS = 5;
const IDLE_MS = 1000;
const BUNDLED = fileURLToPath(new URL("..", import.meta.url));
const HOME_PAGE = { path: "index.html", holds: "</h1>" };

/** Each lends its folder and the flags to serve it with. Nothing that an earlier server stored may shorten a start. */
const SITES = [
  { name: "The benchmark's site", page: documentPage("cached", "20k"), lend: withFreshSite },
  {
    name: "The site of `imago init`",
    page: HOME_PAGE,
    lend: (use) =>
      withEmptyFolder((folder) => {
        execFileSync(process.execPath, [IMAGO, "init", folder]);
        return use(folder);
      }),
  },
  {
    name: "The bundled site",
    page: HOME_PAGE,
    lend: (use) => withEmptyFolder((folder) => use(BUNDLED, ["--state", join(folder, "state")])),
  },
];

async function withEmptyFolder(use) {
  const folder = mkdtempSync(join(tmpdir(), "imago-bench-"));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function startOnce(run, { page, lend }) {
  return lend((folder, flags) => {
    const began = performance.now();
    const measure = async (server) => {
      await server.check(page);
      const time = performance.now() - began;
      const cpu = server.cpuMilliseconds();
      await sleep(IDLE_MS);
      return { time, cpu, memory: server.memory().resident };
    };
    return withImago({ ...run, folder }, measure, flags);
  });
}

/** Times a new process up to its first XSLT page, then reads its memory at rest. */
export async function measureStart(run) {
  const rows = [];
  for (const site of SITES) {
    const starts = [];
    for (let round = 0; round < ROUNDS; round++) starts.push(await startOnce(run, site));
    const [time, cpu, memory] = ["time", "cpu", "memory"].map((figure) => median(starts.map((each) => each[figure])));
    rows.push(
      [`${site.name}: process start to first page, median of ${ROUNDS}`, `${duration(time)}; CPU ${duration(cpu)}`],
      [`${site.name}: idle resident memory after that page`, megabytes(memory)],
    );
  }
  return rows;
}
