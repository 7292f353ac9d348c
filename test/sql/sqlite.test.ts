import { spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { databaseContract } from "./contract.js";
import { database, Q, query, sqliteSource } from "./fixture.js";
import { scriptRunning } from "./thread.js";

const root = mkdtempSync(join(tmpdir(), "imago-sqlite-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));

function freshDatabase() {
  const folder = mkdtempSync(join(root, "site-"));
  const source = sqliteSource(folder, { max: "1" });
  return { folder, source, ...database(source) };
}

describe("the SQLite process", () => {
  it("is adopted, kept for reuse, and replaced when it dies", async () => {
    const db = freshDatabase();
    await db.values("create table tea as select 1 as id");
    await db.values("select abs(id) from tea");
    expect(db.processes).toHaveLength(1);
    const [first] = db.processes;
    const endless = db.values("with recursive n(i) as (select 1 union all select i from n) select count(*) from n");
    process.kill(first, "SIGKILL");
    expect(await endless).toEqual([expect.stringContaining("process that runs SQLite ended")]);
    expect(await db.values("select abs(id) from tea")).toEqual(["1"]);
    expect(db.processes).toHaveLength(1);
    expect(db.processes).not.toContain(first);
  });

  it("ends in mid-query when its server is killed", async () => {
    const { source, values } = freshDatabase();
    await values("create table tea (id)");
    const endless =
      "insert into tea with recursive n(i) as (select 1 union all select i + 1 from n) select i from n where i = 1";
    const server = spawn(process.execPath, ["-e", scriptRunning("Sqlite", source, [endless])]);
    onTestFinished(() => void server.kill("SIGKILL"));
    // The journal appears once the query has written its row, and with it taken the lock.
    await expect.poll(() => existsSync(`${source.file}-journal`), { timeout: 60_000 }).toBe(true);
    server.kill("SIGKILL");
    expect(await values("insert into tea values (2) returning id")).toEqual(["2"]);
  });
});

describe("SQLite", () => {
  databaseContract(freshDatabase);

  it.each([
    "attach 'OTHER' as other",
    "/* x */ \ufeff;ATTACH 'OTHER' as other",
    "vacuum/**/INTO'OTHER'",
    "vacuum main into 'OTHER'",
    "explain pragma temp_store_directory = 'OTHER'",
    "select load_extension('OTHER')",
  ])("reaches no other file through %s", async (sql) => {
    const { folder, values } = freshDatabase();
    expect(await values(sql.replace("OTHER", join(folder, "other.db")))).toEqual([
      expect.stringMatching(/another file|not a statement|not authorized/),
    ]);
    expect(readdirSync(folder)).not.toContain("other.db");
  });

  it.each([`select 1 as [${Q}]`, `select 1 as \`${Q}\``, `select x'${Q}'`, `pragma ${Q}`])(
    "refuses a value in %s",
    async (sql) => {
      expect(await freshDatabase().values(sql, { q: "writable_schema" })).toEqual([
        expect.stringMatching(/^error: (A value|Only digits)/),
      ]);
    },
  );

  it("writes reals without an exponent, and blobs as UTF-8", async () => {
    expect(await freshDatabase().values(`select 1.5e21, 1.25e-7, 0.1, x'${Q}'`, { q: "C3A9" })).toEqual([
      "1500000000000000000000",
      "0.000000125",
      "0.1",
      "é",
    ]);
  });

  it("binds an in-parameter as a number when its type says so", async () => {
    const parameters = '<in-parameter nr="1" value="5"/><in-parameter nr="2" value="5" type="java.sql.Types.INTEGER"/>';
    expect(await freshDatabase().values("select typeof(?), typeof(?)", {}, parameters)).toEqual(["text", "integer"]);
  });

  it("waits for another writer", async () => {
    const { source, run, values } = freshDatabase();
    await values("create table tea (id)");
    const other = new Sqlite(source.file).exec("begin exclusive");
    const waiting = run(query("insert into tea values (1)"));
    setTimeout(() => other.exec("commit").close(), 200);
    expect(await waiting).toContain("<returncode>1</returncode>");
  });

  it("reads the new file when the database is replaced", async () => {
    const { folder, source, values } = freshDatabase();
    await values("create table tea as select 'old' as name");
    new Sqlite(join(folder, "new.db")).exec("create table tea as select 'new' as name").close();
    renameSync(join(folder, "new.db"), source.file);
    expect(await values("select name from tea")).toEqual(["new"]);
  });

  it("names no path when the file cannot be opened", async () => {
    const source = sqliteSource(join(root, "blocked"));
    mkdirSync(source.file, { recursive: true });
    const [error] = await database(source).values("select 1");
    expect(error).toMatch(/^error: .*open/);
    expect(error).not.toContain(root);
  });
});
