import { spawnSync } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { describe, expect, it } from "vitest";
import { CLI, imago } from "../support/cli.js";
import { findProgram, lacks } from "../support/needs.js";
import { sitemap, temporaryFolder } from "../support/site.js";

const FILES = {
  "sitemap.xmap": sitemap('<map:match pattern="people"><map:generate src="people.xml"/><map:serialize/></map:match>'),
  "people.xml": "<people><person><city>Delft</city></person></people>",
};
const COMMANDS = [
  { command: "check", says: "no errors" },
  { command: "explain /people", says: "people.xml" },
  { command: "records search people delft", says: "Delft" },
];

function siteWithRecords() {
  const site = temporaryFolder(FILES);
  const layout = ["--collection", "people", "--record", "/people/*"];
  expect(imago("records", "import", `${site}/people.xml`, ...layout, "--site", site).status).toBe(0);
  return site;
}

/** Whatever runs the tests may have its own wishes about colour, so none of its variables but PATH is passed on. */
const environment = (variables: object) => ({ PATH: process.env.PATH, TERM: "xterm-256color", ...variables });

describe.each(COMMANDS)("the output of imago $command", ({ command, says }) => {
  it("is plain in a pipe, on a build server too", () => {
    const options = { cwd: siteWithRecords(), env: environment({ CI: "true" }), encoding: "utf8" } as const;
    const { stdout } = spawnSync(process.execPath, [CLI, ...command.split(" ")], options);
    expect(stdout).toContain(says);
    expect(stdout).toBe(stripVTControlCharacters(stdout));
  });

  const script = process.platform === "linux" && findProgram("script");
  it.skipIf(lacks("util-linux's script", script))("is coloured on a terminal, unless NO_COLOR is set", () => {
    const cwd = siteWithRecords();
    const onTerminal = (variables: object) => {
      const env = environment({ NODE: process.execPath, CLI, ...variables });
      return spawnSync("script", ["-qec", `"$NODE" "$CLI" ${command}`, "/dev/null"], { cwd, env, encoding: "utf8" });
    };
    expect(onTerminal({}).stdout).toContain("\u001B[");
    const { stdout } = onTerminal({ NO_COLOR: "1" });
    expect(stdout).toContain(says);
    expect(stdout).toBe(stripVTControlCharacters(stdout));
  });
});
