import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { CLI, serving } from "../support/cli.js";
import { temporaryFolder, writeFiles } from "../support/site.js";

/** Runs the command on a listing's first line. The other lines, if there are any, are what it must print. */
function run(folder, listing) {
  const [command, ...printed] = listing.trimEnd().split("\n");
  const args = command.replace("$ imago ", "").split(" ");
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], { cwd: folder, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
  if (printed.length > 0) expect(stdout.trimEnd()).toBe(printed.join("\n"));
}

/** Puts a listing where the words before it say: they end in "`FILE`:" or "`FILE`, before `TEXT`:". */
function save(folder, words, listing) {
  const instruction = /`([^`]+)`(?:,\sbefore\s`([^`]+)`)?:$/.exec(words);
  expect(instruction, `"${words}" names no file`).not.toBeNull();
  const [, file, before] = instruction;
  const added = () => readFileSync(join(folder, file), "utf8").replace(before, () => listing + before);
  writeFiles(folder, { [file]: before ? added() : listing });
}

/** Does what a page says with each of its fenced listings. Gives the commands that it ran. */
function follow(page, folder) {
  const text = readFileSync(new URL(`../../${page}`, import.meta.url), "utf8");
  const commands = [];
  for (const [, words, language, listing] of text.matchAll(/((?:.+\n)+)\n```(\w+)\n([^]*?)```/g)) {
    if (language === "console") {
      run(folder, listing);
      commands.push(listing.split(" ")[2].trim());
    } else {
      save(folder, words.trim(), listing);
    }
  }
  return commands;
}

it("gives the page that the README shows for its sitemap", () => {
  expect(follow("README.md", temporaryFolder())).toEqual(["render"]);
});

it("leads through the tutorial to a site that works, served and as a copy", async () => {
  const folder = temporaryFolder();
  follow("docs/tutorial.md", folder);
  expect(readdirSync(join(folder, "public")).sort()).toEqual(["atlas.html", "index.html", "luna.html", "site.css"]);

  const { get } = await serving(folder, "--dev");
  expect((await get("/luna.html")).text).toContain("<h1>Luna moth</h1><p>Pale green, with long tails.</p>");
  expect((await get("/site.css")).headers["content-type"]).toMatch(/^text\/css/);
  expect(await get("/dodo.html")).toMatchObject({ status: 404, text: expect.stringContaining("No such moth") });

  expect((await get("/")).text).toContain('<a href="atlas.html">Atlas moth</a>');
  writeFiles(folder, { "moths/io.xml": "<moth><name>Io moth</name></moth>" });
  expect((await get("/")).text).toContain('<a href="io.html">Io moth</a>');

  writeFiles(folder, { "moths/io.xml": "<moth>\n<note></moth>" });
  expect(await get("/io.html")).toMatchObject({ status: 500, text: expect.stringContaining("moths/io.xml:2") });
});
