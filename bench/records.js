import { execFile } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { decimal, duration, median, megabytes, percentile } from "./figures.js";
import { writeRecordsFile } from "./records-file.js";

const STEP = fileURLToPath(new URL("records-step.js", import.meta.url));

/** Imports a generated catalogue at a tenth of its size and whole, and then fetches from it, searches it and exports it. */
export async function measureRecords({ folder, signal, recordsMegabytes }) {
  const file = join(folder, "catalogue.xml");
  const stateFolder = join(folder, ".records");
  // Each step has a process of its own, and so its own peak of memory.
  const step = async (name) => {
    const began = performance.now();
    const { stdout } = await promisify(execFile)(process.execPath, [STEP, name, stateFolder, file], { signal });
    const rate = `${decimal(statSync(file).size / 1000 / (performance.now() - began), 1)} MB/s`;
    return { ...JSON.parse(stdout), rate };
  };

  const rows = [];
  for (const size of [recordsMegabytes / 10, recordsMegabytes]) {
    rmSync(stateFolder, { recursive: true, force: true });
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
