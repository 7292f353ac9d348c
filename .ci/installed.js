// Tries an installed Imago. PROJECT is a folder that depends on it, and PREFIX is that of a global install.
import assert from "node:assert/strict";
import { execSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { after, describe, it } from "node:test";
import { fileURLToPath } from "node:url";

const { PROJECT, PREFIX } = process.env;
const CHECKOUT = fileURLToPath(new URL("..", import.meta.url));
const INSTALLED = join(PROJECT, "node_modules/imago");
const BINS = { local: join(PROJECT, "node_modules/.bin/imago"), global: join(PREFIX, "bin/imago") };
const IMPORT = ["records", "import", "people.xml", "--collection", "people", "--record", "/people/*", "--id", "@id"];

const FILES = {
  "people.xml": '<people><person id="a">Ada</person><person id="b">Bo</person></people>',
  "guide.xml": "<document><header><title>Guide</title></header><body><p>Packed.</p></body></document>",
  "count.xsl": `<xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" expand-text="yes">
    <xsl:output method="text"/><xsl:template match="/">{count(//person)} people</xsl:template></xsl:stylesheet>`,
  "own/hello.js": `import { defineGenerator, parseXml } from "imago";
    export default defineGenerator({ generate: () => parseXml("<hello>mine</hello>") });`,
  "own/sitemap.xmap": `<map:sitemap xmlns:map="http://apache.org/cocoon/sitemap/1.0">
    <map:components><map:generators><map:generator name="hello" src="./hello.js"/></map:generators></map:components>
    <map:pipelines><map:pipeline>
      <map:match pattern="hello"><map:generate type="hello"/><map:serialize type="xml"/></map:match>
    </map:pipeline></map:pipelines></map:sitemap>`,
};

/** A folder with no node_modules above it. */
function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "imago-installed-"));
  after(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

function output(cwd, program, ...words) {
  const { status, stdout, stderr, error } = spawnSync(program, words, { cwd, encoding: "utf8", timeout: 120_000 });
  assert.equal(status, 0, `${words.join(" ")}: ${error ?? stdout + stderr}`);
  return stdout;
}

async function served(bin, site, path) {
  const state = join(PROJECT, "state");
  const server = spawn(bin, ["serve", site, "--port", "0", "--state", state], { timeout: 120_000 });
  const ended = once(server, "exit");
  try {
    for await (const line of createInterface(server.stderr)) {
      const origin = /listening on (http:[\d./:]+)/.exec(line)?.[1];
      if (origin) return await (await fetch(origin + path)).text();
    }
    assert.fail("The server ended before it listened.");
  } finally {
    server.kill();
    await ended;
  }
}

for (const [kind, bin] of Object.entries(BINS)) {
  void describe(`a ${kind} install`, () => {
    const folder = folderWith(FILES);
    const imago = (...words) => output(folder, bin, ...words);
    const read = (name) => readFileSync(join(folder, name), "utf8");

    void it("writes a site, and checks, serves and builds it", async () => {
      imago("init", "site");
      assert.match(read("site/.gitignore"), /\.imago/);
      imago("check", "site");
      assert.match(await served(bin, join(folder, "site"), ""), /Your site is running/);
      imago("build", "site", "--out", "copy");
      assert.match(read("copy/index.html"), /Your site is running/);
      assert.match(read("copy/about.html"), /<h1/);
    });

    void it("publishes with a bundled add-on", () => {
      imago("publish", "guide.xml", "--toolchain", "html", "--out", "published");
      assert.match(read("published/guide.html"), /<p>Packed\.<\/p>/);
    });

    void it("runs a stylesheet", () => {
      assert.equal(imago("transform", "count.xsl", "people.xml"), "2 people");
    });

    void it("imports records", () => {
      imago(...IMPORT);
      assert.match(imago("records", "get", "people", "b"), /<person id="b">Bo<\/person>/);
    });

    void it("runs a site's own component that imports imago", () => {
      assert.match(imago("render", "/hello", "--site", "own"), /<hello>mine<\/hello>/);
    });
  });
}

void describe("the package", () => {
  void it("holds no sources, tests, maps, state or stale files", () => {
    const names = readdirSync(INSTALLED, { recursive: true }).filter((name) => !name.startsWith("node_modules"));
    const needless = /^(?:src|test|bench)\b|\.map$|\.imago|tsconfig|^dist\/stale\.js/;
    assert.deepEqual(
      names.filter((name) => needless.test(name)),
      [],
    );
    assert.ok(names.includes("deploy/imago.service"));
  });

  void it("has a lock file that names no registry", () => {
    assert.doesNotMatch(readFileSync(join(CHECKOUT, "package-lock.json"), "utf8"), /"resolved":/);
  });

  void it("serves its manual", async () => {
    assert.match(await served(BINS.local, INSTALLED, "docs/commands.html"), /imago serve/);
  });

  void it("is a library with strict types", () => {
    const program = `import { createSite, type Site } from "imago";
      import { compile, evaluate, type Value } from "imago/xslt";
      const values: Value[] = evaluate("count(//b)", "<a><b/></a>");
      const text: string = (await compile(${JSON.stringify(FILES["count.xsl"])})).transform("<person/>").text();
      console.log(values, text);
      const site: Site = await createSite({ folder: "node_modules/imago", state: "state" });
      const response = await site.request({ url: "/index.html" });
      // @ts-expect-error A status is a number, which it would not be if the types were lost.
      const status: string = response.status;
      console.log(status, (await response.bytes()).includes("</h1>"));
      await site.close();`;
    const compilerOptions = { strict: true, module: "nodenext", skipLibCheck: false };
    writeFileSync(join(PROJECT, "program.ts"), program);
    writeFileSync(join(PROJECT, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["program.ts"] }));
    output(PROJECT, join(CHECKOUT, "node_modules/.bin/tsc"));
    assert.equal(output(PROJECT, process.execPath, "program.js"), "[ 1 ] 1 people\n200 true\n");
  });

  void it("names a command that mends it, if npm has not run the install script of SQLite", () => {
    rmSync(join(PROJECT, "node_modules/better-sqlite3/build"), { recursive: true });
    const folder = folderWith(FILES);
    const { status, stderr } = spawnSync(BINS.local, IMPORT, { cwd: folder, encoding: "utf8" });
    assert.equal(status, 1);
    assert.match(stderr, /IMAGO_INSTALLATION/);
    const [, command, cwd] = /Run "(.+)" in (.+)\.$/m.exec(stderr);
    execSync(command, { cwd });
    output(folder, BINS.local, ...IMPORT);
  });
});
