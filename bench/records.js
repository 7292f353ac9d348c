import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import pg from "pg";
import { targetOf } from "../dist/components/sql/postgres/url.js";
import { decimal, duration, median, megabytes, percentile } from "./figures.js";
import { writeRecordsFile } from "./records-file.js";

const STEP = fileURLToPath(new URL("records-step.js", import.meta.url));

/** Imports a generated catalogue at a tenth of its size and whole, and then fetches from it, searches it and exports it. */
export async function measureRecords(run) {
  const source = run.recordsDatabase && { name: "--records-database", url: run.recordsDatabase };
  if (source && !source.url.startsWith("jdbc:postgresql:"))
    throw new Error(`${source.name} takes a jdbc:postgresql: URL`);
  const database = source && { source, schema: `imago_bench_${randomBytes(8).toString("hex")}`, connections: 1 };
  const place = { stateFolder: join(run.folder, ".records"), features: { records: { database } } };
  try {
    return await measureIn(place, run);
  } finally {
    await empty(place);
  }
}

async function empty({ stateFolder, features }) {
  const { database } = features.records;
  if (!database) return rmSync(stateFolder, { recursive: true, force: true });
  const client = new pg.Client(targetOf(database.source).choices.at(-1));
  await client.connect();
  await client.query(`DROP SCHEMA IF EXISTS ${database.schema} CASCADE`).finally(() => client.end());
}

async function measureIn(place, { folder, signal, recordsMegabytes }) {
  const file = join(folder, "catalogue.xml");
  const env = { ...process.env, RECORDS_PLACE: JSON.stringify(place) };
  // Each step has a process of its own, and so its own peak of memory.
  const step = async (name) => {
    const began = performance.now();
    const { stdout } = await promisify(execFile)(process.execPath, [STEP, name, file], { signal, env });
    const rate = `${decimal(statSync(file).size / 1000 / (performance.now() - began), 1)} MB/s`;
    return { ...JSON.parse(stdout), rate };
  };

  const rows = [];
  for (const size of [recordsMegabytes / 10, recordsMegabytes]) {
    await empty(place);
    await writeRecordsFile(file, size);
    const { records, rate, peak } = await step("import");
    const what = `Import of ${megabytes(statSync(file).size)}, ${decimal(records, 0)} records`;
    rows.push([`${what}, with indexing`, rate], [`${what}, peak resident memory`, megabytes(peak)]);
  }
  const { samples } = await step("read");
  for (const [what, times] of Object.entries(samples)) {
    rows.push([
      `${what}, median and 99th percentile`,
      `${duration(median(times))}, ${duration(percentile(times, 99))}`,
    ]);
  }
  const { rate, peak } = await step("export");
  return [
    ...rows,
    ["Export, and its comparison with the input", rate],
    ["Export, peak resident memory", megabytes(peak)],
  ];
}
