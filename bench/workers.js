import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { redisSettingsOf } from "../dist/features/redis/settings.js";
import { Publications } from "../dist/features/publish/publications.js";
import { decimal } from "./figures.js";
import { IMAGO, Program } from "./program.js";
import { findRedis, withRedis } from "./redis.js";

const SITE = fileURLToPath(new URL("waiting-site", import.meta.url));
const JOB = { source: "job.xml", toolchain: "wait", parameters: {} };
const COUNTS = [1, 2, 4, 8];
/** For one worker, as each job waits 50 ms. */
const MOST_JOBS_A_SECOND = 20;
/** A worker's first job starts its thread, and the next ones run code that is not yet compiled. */
const WARM_UP_JOBS = 40;
const WARM_UP_LIMIT_MS = 120_000;
const TOP_UP_MS = 200;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** `imago worker`, running one job at a time. */
class Worker extends Program {
  done = 0;

  constructor(flags, signal) {
    super(process.execPath, [IMAGO, "worker", SITE, ...flags], signal);
    this.onLine((line) => {
      if (line.includes("is done")) this.done++;
    });
  }
}

/** The throughput of 1 to 8 worker processes on each queue. */
export async function measureWorkers(run) {
  const fresh = () => ({ ...run, folder: mkdtempSync(join(run.folder, ".workers-")) });
  const sqlite = await rowsFor("SQLite", (count) => measureRate(fresh(), count));
  if (!findRedis()) return [...sqlite, ["Redis", "not measured: needs redis-server"]];
  const onRedis = (count) => withRedis(fresh(), (redis) => measureRate(fresh(), count, redis));
  return [...sqlite, ...(await rowsFor("Redis", onRedis))];
}

async function rowsFor(queue, measure) {
  const results = [];
  for (const count of COUNTS) results.push({ count, ...(await measure(count)) });
  return results.map(({ count, rate, cpu }) => {
    const figures = [`${decimal(rate, 1)} jobs/s`, `${decimal(rate / results[0].rate, 2)} times one`];
    if (cpu >= 0) figures.push(`${decimal(cpu, 1)} ms of CPU a job`);
    return [`${queue}, ${count} ${count === 1 ? "worker" : "workers"}, jobs of 50 ms`, figures.join(", ")];
  });
}

/** Counts the jobs that end within `seconds`, while the queue is never empty. The CPU time includes Redis's. */
async function measureRate({ folder, seconds, signal }, count, redis) {
  // This process only submits and reads, so it needs no compiler.
  const publications = redis
    ? await Publications.onRedis(redisSettingsOf({ redis: redis.url }), folder, undefined, console)
    : Publications.open(folder, undefined, console);
  const flags = ["--state", folder, "--redis", redis?.url ?? ""];
  const workers = Array.from({ length: count }, () => new Worker(flags, signal));
  const programs = redis ? [...workers, redis.program] : workers;
  const done = () => sum(workers.map((worker) => worker.done));
  const reading = () => [performance.now(), done(), sum(programs.map((program) => program.cpuMilliseconds()))];
  let submitted = 0;
  async function fillFor(secondsOfWork) {
    while (submitted - done() < secondsOfWork * count * MOST_JOBS_A_SECOND) {
      await Promise.all(workers.map(() => publications.submit({ ...JOB, id: String(submitted++) })));
    }
  }

  try {
    await Promise.all(workers.map((worker) => worker.started(/waiting for publications/)));
    const deadline = performance.now() + WARM_UP_LIMIT_MS;
    while (workers.some((worker) => worker.done < WARM_UP_JOBS)) {
      if (performance.now() > deadline) throw new Error("A worker finished too few jobs.");
      await fillFor(1);
      await sleep(TOP_UP_MS, undefined, { signal });
    }
    await fillFor(seconds + 1);
    const before = reading();
    await sleep(1000 * seconds, undefined, { signal });
    const [milliseconds, jobs, cpu] = reading().map((value, index) => value - before[index]);
    await checkResults(publications, done());
    return { rate: (1000 * jobs) / milliseconds, cpu: cpu / jobs };
  } catch (error) {
    throw new Error(`${error.message}\nThe first worker's log ends:\n${workers[0].log}`, { cause: error });
  } finally {
    await Promise.all([...workers.map((worker) => worker.stop()), publications.close()]);
  }
}

/** A job that went wrong is an error, never a figure. */
async function checkResults(publications, counted) {
  const states = await publications.list();
  const done = states.filter(({ status }) => status === "done");
  if (states.some(({ status }) => status === "failed") || done.length < counted) throw new Error("A job was not done.");
  const page = await publications.output(done[0].id, "index.html");
  if (!page || !(await text(page.stream)).includes("Waited")) throw new Error("A job's output is wrong.");
}
