import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished } from "vitest";
import { imago } from "../../support/cli.js";
import { writeFiles } from "../../support/site.js";
import { collection, items } from "./importing.js";

const CLI = fileURLToPath(new URL("../../../dist/cli.js", import.meta.url));
const DECLARATION = `<?xml version="1.0" encoding="UTF-8"?>\n`;
/** Makes a process kill itself halfway through the records of its third batch. */
const KILLER = `
  import { SqliteDraft } from "${new URL("../../../dist/features/records/sqlite/draft.js", import.meta.url).href}";
  const { append } = SqliteDraft.prototype;
  let batches = 0;
  SqliteDraft.prototype.append = function (batch) {
    const get = () => process.kill(process.pid, "SIGKILL");
    if (++batches === 3) Object.defineProperty(batch.rows[batch.rows.length >> 1], "fields", { get });
    return append.call(this, batch);
  };`;

function groups(count: number): string {
  const group = (index: number) => `<group n="${index}">${items(3000, 3000 * index + 1)}</group>`;
  return `<a xmlns="urn:a">${Array.from({ length: count }, (_, index) => group(index)).join("")}</a>\n`;
}

/** Imports dump.xml until one batch is stored. */
async function interrupt(importFile, flags) {
  const stop = new AbortController();
  const onProgress = ({ records }) => records > 0 && stop.abort(new Error("interrupted"));
  await expect(importFile("dump.xml", flags, { signal: stop.signal, onProgress })).rejects.toThrow("interrupted");
}

describe("an import that stopped", () => {
  it.each([
    ["plain", (xml: string) => xml],
    ["gzip", gzipSync],
  ])("goes on after kill -9 in a %s file, with no record lost or doubled", async (_, save) => {
    const xml = groups(7);
    const { folder } = collection({ dump: save(xml), "old.xml": "<a><old/></a>", "killer.mjs": KILLER });
    const records = (...args: string[]) => imago("records", ...args, "--site", folder);
    const command = ["import", join(folder, "dump"), "--collection", "c", "--record", "//item", "--id", "@id"];
    records("import", join(folder, "old.xml"), "--collection", "c", "--record", "/a/*");

    const child = spawn(
      process.execPath,
      ["--import", join(folder, "killer.mjs"), CLI, "records", ...command, "--site", folder],
      { stdio: "ignore" },
    );
    onTestFinished(() => void child.kill("SIGKILL"));
    expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
    expect(records("export", "c").stdout).toBe(`${DECLARATION}<a><old/></a>\n`);

    const { stdout, stderr } = records(...command);
    expect(stderr).toContain("Resuming after 10,000 records");
    expect(stdout).toContain("21,000 records");
    expect(records("export", "c").stdout).toBe(DECLARATION + xml);
    expect(records("search", "c", "id:i10001").stdout).toContain("i10001");
  });

  it("keeps the parents of records, and reports where it goes on", async () => {
    const { importFile, navigate } = collection({ "dump.xml": groups(3) });
    await interrupt(importFile, { record: "//item" });
    const progress = [];
    await importFile("dump.xml", { record: "//item" }, { onProgress: (now) => progress.push(now) });
    expect(progress).toMatchObject([
      { records: 5000, resumed: 5000 },
      { records: 9000, bytes: progress[0].totalBytes },
    ]);
    expect(await navigate({ position: 5000 })).toMatchObject({ next: { id: "5001" } });
    expect(await navigate({ position: 6001 })).toMatchObject({
      previous: undefined,
      parent: { xml: `<group xmlns="urn:a" n="2"/>` },
    });
  });

  it("still names the right line", async () => {
    const { importFile } = collection({
      "dump.xml": `<a>${items(9000)}\n<item id="i1"/></a>`.replaceAll("\n", "\r\n"),
    });
    await interrupt(importFile, { id: "@id" });
    await expect(importFile("dump.xml", { id: "@id" })).rejects.toMatchObject({ location: { line: 9002 } });
  });

  it("starts over if the file has changed", async () => {
    const { importFile, exported, folder } = collection({ "dump.xml": groups(2) });
    await interrupt(importFile, { record: "//item" });
    const changed = groups(2).replace("é 1<", "é 2<");
    writeFiles(folder, { "dump.xml": changed });
    await importFile("dump.xml", { record: "//item" });
    expect(await exported()).toBe(DECLARATION + changed);
  });
});
