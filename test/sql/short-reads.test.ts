import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, it, onTestFinished } from "vitest";
import { readIfShort } from "../../src/sql/sqlite/short-reads.js";
import { temporaryFolder } from "../support/site.js";

const ENDLESS = "with recursive n(id) as (select 1 union all select id + 1 from n) select id from n where id < 0";

function database() {
  const file = join(temporaryFolder(), "a.db");
  const writer = new Sqlite(file);
  onTestFinished(() => void writer.close());
  writer.exec("create table t (id integer primary key, name); insert into t values (1, 'a'), (2, 'b')");
  return { writer, read: (sql: string) => readIfShort(file, { sql, parameters: [] })?.cells };
}

it("reads one table on the spot, and sees each change", () => {
  const { writer, read } = database();
  expect(read("select name from t order by name desc")).toEqual(["b", "a"]);
  writer.exec("delete from t where id = 2");
  expect(read("select name from t order by name desc")).toEqual(["a"]);
});

it.each(["select 1 from t a, t b", `select * from (${ENDLESS})`, "select zeroblob(id) from t", "select absent"])(
  "leaves %s to the process",
  (sql) => {
    expect(database().read(sql)).toBeUndefined();
  },
);

it("judges a query again when its table has become a view", () => {
  const { writer, read } = database();
  expect(read("select id from t")).toEqual(["1", "2"]);
  writer.exec(`drop table t; create view t as ${ENDLESS}`);
  expect(read("select id from t")).toBeUndefined();
});
