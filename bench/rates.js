import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { decimal } from "./figures.js";
import { withBareServer, withImago } from "./server.js";
import { documentPage } from "./site.js";

const CONNECTIONS = 8;
const LONGEST_WARM_UP_SECONDS = 3;
const ANSWER_LIMIT_SECONDS = 30;
const BARE_PAGE = { path: "", holds: "aaa" };

/** The pages whose requests a second are measured. `setup` is asked for once, beforehand. */
export const RATE_PAGES = {
  cached: documentPage("cached", "20k"),
  "cached-aggregate": documentPage("site", "20k"),
  "xslt1-20k": documentPage("fresh", "20k"),
  "xslt1-1m": documentPage("fresh", "1m"),
  "xslt2-20k": { path: "index/20k.html", holds: "<var>24</var>" },
  sql: { path: "sql.html", holds: "<td>Member 99</td>", setup: { path: "setup.xml", holds: "<setup" } },
};

export function requireWrk() {
  if (spawnSync("wrk", ["--version"]).error) {
    throw new Error(
      "wrk, which makes the load, is not on the PATH. Install it (apt install wrk, or brew install wrk), " +
        "or name only workloads that do without it: runaway, scale, start, workers.",
    );
  }
}

export function measureBareRate(run) {
  return withBareServer(run, (server) => warmRate(server, BARE_PAGE, run));
}

export function measureRate(run, page) {
  return withImago(run, async (server) => {
    if (page.setup) await server.check(page.setup);
    return warmRate(server, page, run);
  });
}

export function describeRate(rate, bareRate) {
  return ["Requests a second", decimal(rate, rate < 100 ? 1 : 0), (rate / bareRate).toPrecision(2)];
}

async function warmRate(server, page, { seconds, signal }) {
  const url = server.url(page.path);
  await server.check(page);
  await load(url, Math.min(seconds, LONGEST_WARM_UP_SECONDS), signal);
  // This also waits behind the requests that the warm-up left, which would slow the measured load.
  await server.check(page);
  const rate = await load(url, seconds, signal);
  if (!(rate > 0)) throw new Error(`${url} finished no request in ${seconds} s. Raise --seconds.`);
  return rate;
}

async function load(url, seconds, signal) {
  const flags = ["-t1", `-c${CONNECTIONS}`, `-d${seconds}s`, `--timeout=${ANSWER_LIMIT_SECONDS}s`];
  const timeout = 1000 * (seconds + ANSWER_LIMIT_SECONDS);
  const { stdout } = await promisify(execFile)("wrk", [...flags, url], { signal, timeout });
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(`Requests failed under load:\n${stdout}`);
  return Number(/Requests\/sec:\s+([\d.]+)/.exec(stdout)?.[1]);
}
