import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { afterAll, describe, expect, it } from "vitest";
import { dataSourcesOf, readXconf } from "../../../dist/config/xconf.js";
import { databaseContract } from "./contract.js";
import { database, Q, queries, query, sqliteSource } from "./fixture.js";

const root = mkdtempSync(join(tmpdir(), "imago-sqlite-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));

function freshDatabase() {
  const folder = mkdtempSync(join(root, "site-"));
  const source = sqliteSource(folder, { max: "1" });
  return { folder, source, ...database(source) };
}

/** A data source as cocoon.xconf declares it, beside the file `my tea.db`. */
function declared(url: string, schema = "create table tea (name); insert into tea values ('Sencha')") {
  const folder = mkdtempSync(join(root, "site-"));
  const file = join(folder, "my tea.db");
  new Sqlite(file).exec(schema).close();
  const dburl = `jdbc:sqlite:${url.replace("FOLDER", folder).replaceAll("&", "&amp;")}`;
  const xconf = `<cocoon><datasources><jdbc name="db"><dburl>${dburl}</dburl></jdbc></datasources></cocoon>`;
  writeFileSync(join(folder, "cocoon.xconf"), xconf);
  return { folder, file, ...database(dataSourcesOf(readXconf(folder), folder)[0]) };
}

describe("a SQLite URL", () => {
  it.each([
    "my tea.db",
    "file:my%20tea.db",
    "file://localhostFOLDER/my%20tea.db?mode=rw",
    "my tea.db?journal_mode=WAL&busy_timeout=500&date_class=text&cache=shared",
  ])("finds the file in %s", async (url) => {
    expect(await declared(url).values("update tea set name = 'Assam' returning name")).toEqual(["Assam"]);
  });

  it.each(["mode=ro", "immutable=1", "open_mode=1", "query_only=true"])("writes nothing with %s", async (parameter) => {
    const { values } = declared(`file:my%20tea.db?${parameter}`);
    expect(await values("delete from tea")).toEqual([expect.stringContaining("readonly")]);
    expect(await values("select name from tea")).toEqual(["Sencha"]);
  });

  it.each(["ro", "rw", "memory"])("makes no file with mode=%s", async (mode) => {
    const { folder, values } = declared(`file:new.db?mode=${mode}`);
    await values("create table tea (name)");
    expect(existsSync(join(folder, "new.db"))).toBe(false);
  });

  it("sets pragmas, and otherwise leaves foreign keys off and syncs each commit", async () => {
    const settings = "select *, 'a' like 'A' from pragma_foreign_keys, pragma_synchronous, pragma_journal_mode";
    expect(await declared("my tea.db").values(settings)).toEqual(["0", "3", "delete", "1"]);
    const asked = "foreign_keys=on&synchronous=NORMAL&journal_mode=wal&case_sensitive_like=true";
    expect(await declared(`my tea.db?${asked}`).values(settings)).toEqual(["1", "1", "wal", "0"]);
  });

  it.each([
    ["a.db?mode=readonly", "mode must be"],
    ["a.db?foreign_keys=yess", "foreign_keys must be"],
    ["a.db?cache_size=1;x", "cache_size"],
    ["a.db?vfs=unix-none", '"vfs"'],
    ["a.db?password=secret", '"password"'],
    [":resource:a.db", "a file of this machine"],
  ])("refuses %s", async (url, cause) => {
    const { values, log } = declared(url);
    expect(await values("select 1")).toEqual([expect.stringContaining("could not be opened")]);
    expect(log).toEqual([expect.stringContaining(cause)]);
    expect(log[0]).not.toContain("secret");
  });
});

describe("strings in double quotes", () => {
  const SCHEMA = `
    create table tea (name, kind check (kind <> 'coffee')); create table log (line);
    insert into tea values ('Sencha', 'green'), ('Assam', 'black');
    create view green as select "name" from tea where "kind" = "green" union all select "name";
    create view shouted as select upper(name) || "!" as "line" from green;
    create trigger added after insert on tea begin
      select raise(abort, "it's nameless") where new.name = "";
      insert into log select "added " || "line" from shouted limit 1;
    end;
    create trigger brewed instead of insert on green begin insert into tea values (new.name, "green"); end`;

  function old(parameters = "") {
    const db = declared(`file:my%20tea.db${parameters}`, SCHEMA);
    const writer = new Sqlite(db.file).unsafeMode().exec("pragma writable_schema = on");
    writer.prepare("update sqlite_schema set sql = replace(sql, ?, ?)").run("'coffee'", '"coffee"');
    writer.close();
    return db;
  }

  it("are strings in views and queries, but for where they name a column", async () => {
    const { values } = old("?mode=ro");
    for (const _ of [1, 2]) expect(await values("select line from shouted")).toEqual(["SENCHA!", "NAME!"]);
    expect(await values('select "name" from tea where kind = "black"')).toEqual(["Assam"]);
    expect(await values("select count(*) from sqlite_temp_schema")).toEqual(["0"]);
  });

  it("are strings in triggers and checks, and the schema in the file stays as it is", async () => {
    const { run, values } = old();
    const schema = await values("select sql from sqlite_schema");
    expect(await values('insert into tea values ("Keemun", "black")')).toEqual(["1"]);
    const transaction = queries("begin", "select * from green", "insert into green values ('Matcha')", "commit");
    expect(await run(transaction)).not.toContain("error");
    expect(await values("select line from log")).toEqual(["added SENCHA!", "added SENCHA!"]);
    expect(await values("insert into tea values ('', 'black')")).toEqual(["error: it's nameless"]);
    expect(await values("insert into tea values ('Java', 'coffee')")).toEqual([expect.stringContaining("CHECK")]);
    expect(await values("select sql from sqlite_schema")).toEqual(schema);
  });

  it("follow a view that another program defines anew", async () => {
    const { file, values } = old();
    await values("select * from green");
    new Sqlite(file).exec('drop view green; create view green as select "none" as name').close();
    expect(await values("select * from green")).toEqual(["none"]);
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

  it("lets two jobs of one thread wait for each other's lock", async () => {
    const { run, values } = freshDatabase();
    await values("create table tea (id)");
    const job = () => run(queries("begin immediate", "insert into tea select count(*) from tea", "commit"));
    await Promise.all([job(), job()]);
    expect(await values("select id from tea")).toEqual(["0", "1"]);
  });

  it("leaves the next request no setting, and nothing of what it has written", async () => {
    const { run, values } = freshDatabase();
    await run(queries("create table tea (id)", "create table temp.basket (id)", "/**/ pragma recursive_triggers = on"));
    await values("with one as (select 1) insert into tea select * from one");
    const state = "select last_insert_rowid(), total_changes(), (select count(*) from sqlite_temp_schema), *";
    expect(await values(`${state} from pragma_recursive_triggers`)).toEqual(["0", "0", "0", "0"]);
  });

  it("commits nothing more of a transaction that SQLite has rolled back by itself", async () => {
    const { run, values } = freshDatabase();
    await values("create table tea (id unique)");
    await run(queries("begin", "insert or rollback into tea values (1), (1)", "insert into tea values (2)", "commit"));
    expect(await values("select id from tea")).toEqual([]);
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
