import { Worker } from "node:worker_threads";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { lacks } from "../support/needs.js";
import { initdb, startPostgres } from "../support/postgres.js";
import { databaseContract, expectValueKept } from "./contract.js";
import { database, dataSource, Q, query } from "./fixture.js";
import { scriptRunning } from "./thread.js";

describe.skipIf(lacks("PostgreSQL", initdb))("PostgreSQL", () => {
  let server: Awaited<ReturnType<typeof startPostgres>>;
  const source = (changes = {}) => {
    const { url, user, password } = server;
    return dataSource({ url, user, password, ...changes }, { max: "1" });
  };
  const open = (changes = {}) => database(source(changes));

  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server.stop());

  databaseContract(open);

  it.each([
    `select E'\\x5b${Q}\\135'`,
    `select left(E'\\'' -- '\n '\\'', 0) || '[${Q}]'`,
    `select '[' -- ${Q}\n '${Q}]'`,
    `select $$[${Q}]$$`,
    `select $a$[${Q}]$a$ || left($b$'$$?$b$, 0)`,
    `select /* /* ${Q} */ ' ${Q} */ concat('[', '${Q}', ']')`,
    `select text '[${Q}]' where '${Q}' is not null`,
  ])("keeps a request value a value in %s", (sql) => expectValueKept(open(), sql));

  it.each([
    `do $$ begin perform '${Q}'; end $$`,
    `create or replace function f() returns text language sql as 'select ${Q}'`,
    `select E'\\${Q}'`,
    `select U&amp;'${Q}'`,
  ])("refuses a value in %s", async (sql) => {
    expect(await open().values(sql, { q: "1" })).toEqual([
      expect.stringMatching(/^error: (A value|In an E|Only digits)/),
    ]);
  });

  it("binds the values of ordinary queries", async () => {
    expect(await open().values(`select current_query() where 'x' = '${Q}'`, { q: "x" })).toEqual([
      expect.stringContaining("$1"),
    ]);
  });

  it("gives types as the server's text, and booleans as JDBC does", async () => {
    const sql = `select 12345678901234567890.10, date '2024-${Q}-29', '{"a": 1}'::jsonb ?? 'a', array[1, 2]`;
    expect(await open().values(sql, { q: "02" })).toEqual(["12345678901234567890.10", "2024-02-29", "true", "{1,2}"]);
  });

  it("calls functions and procedures with out-parameters", async () => {
    const { run, values } = open();
    await values("create function halve(out half int, n int, out rest int) language sql as 'select n / 2, n % 2'");
    await values("create function twice(n int) returns int language sql as 'select n * 2'");
    await values("create procedure bump(n int, out more int) language sql as 'select n + 1'");
    const output = (nr: number, name: string) => `<out-parameter nr="${nr}" name="${name}"/>`;
    const input = (nr: number) => `<in-parameter nr="${nr}" value="7"/>`;
    expect(await run(query("{call halve(?, ?, ?)}", output(3, "r") + input(2) + output(1, "h")))).toBe(
      "<rowset><h>3</h><r>1</r></rowset>",
    );
    expect(await run(query("{? = call twice(?)}", output(1, "t") + input(2)))).toBe("<rowset><t>14</t></rowset>");
    expect(await run(query("call bump(?, ?)", input(1) + output(2, "m")))).toBe("<rowset><m>8</m></rowset>");
  });

  it("keeps a refused login out of the page, and its password out of the log", async () => {
    const db = open({ name: "wrong", password: "not-the-password" });
    expect(await db.values("select 1")).toEqual([
      expect.stringMatching(/"wrong" could not be made. The log says why.$/),
    ]);
    expect(db.log).toEqual([expect.stringContaining("authentication failed")]);
    expect(db.log[0]).not.toContain("not-the-password");
  });

  it("reads the user, password and schema from the URL", async () => {
    const url = `${server.url}?user=${server.user}&password=${server.password}&currentSchema=pg_catalog`;
    const db = open({ url, user: undefined, password: undefined });
    expect(await db.values("select current_schema()")).toEqual(["pg_catalog"]);
  });

  it("runs nothing more of a request whose connection is lost, and reconnects for the next", async () => {
    const db = open();
    const page = await db.run(query("select pg_terminate_backend(pg_backend_pid())") + query("select 1"));
    expect(page.match(/was closed/g)).toHaveLength(2);
    expect(await db.values("select 1")).toEqual(["1"]);
  });

  it("ends a query whose thread is gone", async () => {
    const { values } = open();
    const sleepers = () => values("select count(*) from pg_stat_activity where wait_event = 'PgSleep'");
    const thread = new Worker(scriptRunning("Postgres", source(), ["select pg_sleep(1000)"]), { eval: true });
    await expect.poll(sleepers, { timeout: 60_000 }).toEqual(["1"]);
    await thread.terminate();
    await expect.poll(sleepers, { timeout: 60_000 }).toEqual(["0"]);
  });
});
