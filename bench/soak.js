import { randomUUID } from "node:crypto";
import { Command } from "commander";
import { wholeNumber } from "../dist/cli/site-flags.js";
import { decimal } from "./figures.js";
import { Gauges } from "./soak/gauges.js";
import { Load } from "./soak/load.js";
import { withSites } from "./soak/sites.js";

const SAMPLE_MS = 1000;
/** In a shorter run, memory is still settling when it would be judged. */
const LEAST_JUDGED_MINUTES = 5;
/** Node's own warnings, and failures of dropped requests, whose responses nobody sees. */
const ALARMING = /^\(node:\d+\)|IMAGO_INTERNAL|\/fate\/slow\S* 5\d\d:/;
const ALARM = "a server has logged a fault";

/** Gives the rows of the report, and the reasons why the run has failed. */
async function soak(sites, { minutes, seed, rate }, interrupted) {
  const failures = new Set();
  const end = new AbortController();
  const stop = () => end.abort();
  interrupted.addEventListener("abort", stop);
  setTimeout(stop, 60_000 * minutes).unref();

  const gauges = sites.map(({ server }) => new Gauges(server));
  const crashes = () => sites.filter(({ server }) => server.hasEnded).length;
  const sample = () => {
    try {
      for (const each of gauges) each.sample();
    } catch {
      // Its entry in /proc has gone.
      failures.add("a server has ended");
      stop();
    }
  };
  const sampler = setInterval(sample, SAMPLE_MS);
  end.signal.addEventListener("abort", () => clearInterval(sampler));
  for (const { server } of sites) {
    server.onLine((line) => {
      if (!ALARMING.test(line)) return;
      if (!failures.has(ALARM)) console.error(`soak: logged: ${line}`);
      failures.add(ALARM);
    });
  }

  const load = new Load(sites, seed, end.signal);
  await load.run(rate).finally(stop);
  if (load.wrong > 0) failures.add("some responses were wrong");
  if (crashes() > 0) failures.add("a server has ended");

  const counts = [...load.counts, ["Wrong responses", load.wrong], ["Crashes", crashes()]];
  const rows = counts.map(([name, count]) => [name, decimal(count, 0)]);
  for (const [index, site] of sites.entries()) {
    for (const { name, text, grows } of gauges[index].findings()) {
      const measure = sites.length > 1 ? `${name} (${site.name} server)` : name;
      rows.push([measure, text]);
      if (grows && minutes >= LEAST_JUDGED_MINUTES) failures.add(`"${measure}" grows`);
    }
  }
  return { rows, failures };
}

const options = new Command("npm run soak --")
  .description("Puts mixed load on a server of its own, checks every response, and prints a Markdown table.")
  .option("--minutes <number>", `growth is judged from ${LEAST_JUDGED_MINUTES} on`, wholeNumber(1, 1440), 10)
  .option("--seed <number>", "decides what each client does", wholeNumber(0, 2 ** 32), 1)
  .option("--rate <number>", "the most requests a second", wholeNumber(1, 100_000), 400)
  .option("--timeout <seconds>", "the server's deadline; raise it on a busy machine", wholeNumber(1, 30), 10)
  .option("--redis", "run two servers, which share their caches through a Redis of their own")
  .parse()
  .opts();

// An interrupted run still stops its servers and removes their sites.
const interruption = new AbortController();
for (const event of ["SIGINT", "SIGTERM"]) process.once(event, () => interruption.abort());
// The servers inherit these.
process.env.IMAGO_TOKEN = randomUUID();
delete process.env.IMAGO_REDIS;

try {
  if (process.platform !== "linux") throw new Error("it reads memory, files and threads from Linux's /proc.");
  await withSites({ ...options, signal: interruption.signal }, async (sites) => {
    const { rows, failures } = await soak(sites, options, interruption.signal);
    interruption.signal.throwIfAborted();
    const heading = [`Soak of ${options.minutes} min, seed ${options.seed}`, "Result"];
    for (const row of [heading, ["---", "---:"], ...rows]) console.log(`| ${row.join(" | ")} |`);
    if (failures.size > 0) throw new Error(`failed: ${[...failures].join("; ")}.`);
  });
} catch (error) {
  console.error(`soak: ${interruption.signal.aborted ? "interrupted" : error.message}`);
  process.exitCode = 1;
}
