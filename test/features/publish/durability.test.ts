import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { CLI } from "../../support/cli.js";
import { findProgram, lacks } from "../../support/needs.js";
import { sitemap, temporaryFolder } from "../../support/site.js";

const DIST = new URL("../../../dist/", import.meta.url).href;
const strace = findProgram("strace");
const canTrace = strace && spawnSync(strace, ["-o", "/dev/null", "true"]).status === 0;

/** What a Node program syncs and prints, in order. Paths start at its folder, which is `.` */
function trace(files: Record<string, string>, ...args: string[]) {
  const cwd = realpathSync(temporaryFolder(files));
  const options = ["-f", "-y", "--seccomp-bpf", "-e", "trace=fsync,fdatasync,write"];
  const { stderr, status } = spawnSync("strace", [...options, process.execPath, ...args], { cwd, encoding: "utf8" });
  expect(status, stderr).toBe(0);
  const calls = stderr.matchAll(/sync\(\d+<([^>]*)>|write\(1<.*?>, "(\w+)/g);
  return [...calls].map(([, path, word]) => path?.replace(cwd, ".") ?? word);
}

describe.skipIf(lacks("strace", canTrace))("what is reported as done is on the disk", () => {
  it("for a submission and an ending, but not for each sign of life", () => {
    const program = `
      import { SqliteQueue } from "${DIST}features/publish/queue/sqlite-queue.js";
      const queue = new SqliteQueue("state/queue.sqlite", { leaseMs: 60_000 });
      const submit = (id) => queue.submit({ id, source: "a.xml", toolchain: "html", parameters: {} });
      await submit("first"); console.log("started");
      await submit("second"); console.log("accepted");
      const lease = await queue.take(); console.log("taken");
      await queue.renew(lease, { progress: 0.5, lines: [] }); console.log("renewed");
      await queue.finish(lease, { progress: 1, lines: [], outputs: [] }); console.log("finished");`;
    const calls = trace({ "run.mjs": program }, "run.mjs");
    expect(calls.slice(0, calls.indexOf("started"))).toEqual(expect.arrayContaining([".", "./state"]));
    const log = "./state/queue.sqlite-wal";
    expect(calls.join(" ")).toContain(["started", log, "accepted", log, "taken", "renewed", log, "finished"].join(" "));
  });

  it("for a run's files, with each folder on the way to them", () => {
    const program = `
      import { mkdirSync, writeFileSync } from "node:fs";
      import { FolderOutputs } from "${DIST}features/publish/outputs/folder-outputs.js";
      const outputs = new FolderOutputs("outputs", console);
      const folder = await outputs.stage("run");
      mkdirSync(folder + "/images"); writeFileSync(folder + "/images/a.png", "a");
      await outputs.keep("run", ["images/a.png"], new AbortController().signal);`;
    expect(trace({ "run.mjs": program }, "run.mjs").sort()).toEqual([
      ".",
      "./outputs",
      "./outputs/run",
      "./outputs/run/images",
      "./outputs/run/images/a.png",
    ]);
  });

  it("for the output of imago publish", () => {
    const document = "<document><header><title>t</title></header><body><p>x</p></body></document>";
    const command = [CLI, "publish", "a.xml", "--toolchain", "html", "--out", "out"];
    expect(trace({ "a.xml": document }, ...command).join(" ")).toMatch(/^\. \.\/out\/\.imago-\S+ \.\/out /);
  });

  it("for a file that write-source makes", () => {
    const files = {
      "sitemap.xmap": sitemap(`<map:match pattern="save">
        <map:generate src="save.xml"/><map:transform type="write-source"/><map:serialize type="text"/>
      </map:match>`),
      "save.xml": `<write xmlns="http://apache.org/cocoon/source/1.0">
        <source>notes/a.xml</source><fragment><a/></fragment>
      </write>`,
    };
    const calls = trace(files, CLI, "render", "/save");
    expect(calls.slice(0, 3)).toEqual([".", "./notes/.a.xml.new", "./notes"]);
  });
});
