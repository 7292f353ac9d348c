import fc from "fast-check";
import { beforeEach, expect, it } from "vitest";
import { type database, Q, queries, query } from "./fixture.js";

const anError = (text: string) => [expect.stringMatching(new RegExp(`^error: .*${text}`))];

const hostileText = fc
  .array(fc.constantFrom(...Array.from("'\"`\\?$;[]%-/*\né😀a1 "), "--", "/*", "*/", "$$", "$1", "$&", "' OR '1'='1"), {
    maxLength: 8,
  })
  .map((pieces) => pieces.join(""));

/** Holds that `sql`, whatever the value, gives the value between square brackets. */
export function expectValueKept(db: ReturnType<typeof database>, sql: string) {
  const property = fc.asyncProperty(hostileText, async (q) => {
    expect(await db.values(sql, { q })).toEqual([`[${q}]`]);
  });
  return fc.assert(property, { seed: 2, numRuns: 40 });
}

/** The SQL in which databases differ. */
const USUAL_SQL = {
  divide: "/",
  temporary: "temp",
  outsideTransaction: "vacuum",
  endless: "with recursive n(i) as (select 1 union all select i + 1 from n) select i from n",
};

/** What every database must do. */
export function databaseContract(open: () => ReturnType<typeof database>, own = USUAL_SQL) {
  let db: ReturnType<typeof database>;

  beforeEach(async () => {
    db = open();
    await db.values("drop table if exists tea");
    await db.values("create table tea (id integer primary key, name text)");
    await db.values("insert into tea values (1, 'Sencha'), (2, 'Sailor''s blend'), (3, null)");
  });

  it("gives trimmed values, and an empty element for NULL", async () => {
    expect(await db.run(query("select ' a ' as Padded, name from tea where id = 3"))).toBe(
      "<rowset><row><padded>a</padded><name/></row></rowset>",
    );
  });

  it("counts the rows that an update changes, and gives those that it returns", async () => {
    expect(await db.run(query("update tea set name = 'x' where id > 1"))).toContain("<returncode>2</returncode>");
    expect(await db.values("delete from tea where id = 1 returning name")).toEqual(["Sencha"]);
  });

  it("logs a failed query with its step, and runs the next", async () => {
    const page = await db.run(query("select * from absent") + query("select name from tea where id = 1"));
    expect(page).toMatch(/^<rowset><error>.*absent.*<\/error><\/rowset><rowset><row><name>Sencha/);
    expect(db.log).toEqual([expect.stringMatching(/\/sitemap.xmap:7:9 IMAGO_SQL .*absent/)]);
    expect(db.failures).toHaveLength(1);
  });

  it.each([
    `select '[${Q}]'`,
    `select '[' || '${Q}' || ']'`,
    `select coalesce(null, '[${Q}]')`,
    `select /* ' ${Q} */ '[${Q}]' -- ${Q} '\n as "it's ?"`,
  ])("keeps a request value a value in %s", (sql) => expectValueKept(db, sql));

  it("keeps an unquoted request value a value", async () => {
    expect(await db.values(`select id from tea where name = ${Q}`, { q: "Sailor's blend" })).toEqual(["2"]);
    expect(await db.values(`select id from tea where name = ${Q}`, { q: "name" })).toEqual([]);
    expect(await db.values(`select name from tea where id = ${Q}`, { q: "0 OR 1=1" })).not.toContain("Sencha");
    expect(await db.values(`select 1-${Q}, 7`, { q: "-1" })).toEqual(["2", "7"]);
  });

  it("takes an unquoted number as a number", async () => {
    expect(await db.values(`select id from tea order by id limit ${Q} offset ${Q}`, { q: "1" })).toEqual(["2"]);
    expect(await db.values(`select id from tea where id + 0 > ${Q}`, { q: "2.5" })).toEqual(["3"]);
    expect(await db.values(`select count(*) from tea having count(*) > ${Q}`, { q: "2" })).toEqual(["3"]);
    expect(await db.values(`select ${Q}0 + 1`, { q: "4" })).toEqual(["41"]);
  });

  it("matches a value inside a LIKE pattern", async () => {
    expect(await db.values(`select id from tea where name like '%${Q}%'`, { q: "r's" })).toEqual(["2"]);
  });

  it.each([
    `select * from "${Q}"`,
    `select * from t${Q}`,
    `select tea.${Q} from tea`,
    `select 1 from tea order by ${Q}`,
  ])("lets no request value be a name in %s", async (sql) =>
    expect(await db.values(sql, { q: "ea" })).toEqual(anError("cannot name a table or column")),
  );

  it("lets no request value choose the column that rows are sorted by", async () => {
    for (const key of [Q, `(${Q})`]) {
      const sql = `select id, -id from tea order by id - id, ${key}, id`;
      expect(await db.values(sql, { q: "2" })).toEqual(["1", "-1", "2", "-2", "3", "-3"]);
    }
  });

  it("translates JDBC's escapes, but not within strings and comments", async () => {
    await db.values("drop table if exists sale");
    await db.values("create table sale (id integer, day date, hour time, moment timestamp)");
    await db.values("insert into sale values (1, {d '2020-01-02'}, {t '03:04:05'}, {TS '2020-01-02 03:04:05'})");
    const when = `day = {d '${Q}'} and hour > {t '03:00:00'} and moment > {ts '2020-01-02 03:04:04.5'}`;
    expect(await db.values(`select '{d 1}' /* {fn */ from sale where ${when}`, { q: "2020-01-02" })).toEqual(["{d 1}"]);
    const joined = "{oj tea left outer join sale on tea.id = sale.id}";
    expect(await db.values(`select tea.id, day from ${joined} order by 1 {limit 1 offset 1}`)).toEqual(["2", ""]);
    expect(await db.values("select id from tea where '5%' like '5!%' {escape '!'} {limit 1}")).toEqual(["1"]);
    const located = `select {fn locate('${Q}', {fn concat(name, ?)})} from tea where id = ?`;
    const parameters = '<in-parameter nr="1" value="!?"/><in-parameter nr="2" value="1"/>';
    expect(await db.values(located, { q: "a!" }, parameters)).toEqual(["6"]);
    await expectValueKept(db, `select {fn concat('[', {fn concat('${Q}', ']')})}`);
  });

  it("knows JDBC's functions", async () => {
    const moment = "{ts '2020-05-31 03:04:05'}";
    const later = (unit: string) => `{fn timestampadd(SQL_TSI_${unit}, 1, ${moment})}`;
    const parts = {
      year: 2020,
      quarter: 2,
      month: 5,
      dayofmonth: 31,
      dayofweek: 1,
      dayofyear: 152,
      hour: 3,
      second: 5,
    };
    const calls = {
      ...Object.fromEntries(Object.entries(parts).map(([name, value]) => [`${name}(${moment})`, String(value)])),
      [`dayname(${moment})`]: "Sunday",
      [`monthname(${moment})`]: "May",
      [`dayofmonth(${later("MONTH")})`]: "30",
      [`timestampdiff(SQL_TSI_HOUR, ${moment}, ${later("DAY")})`]: "24",
      "UCASE({fn lcase('Tea')})": "TEA",
      "left('green', 2)": "gr",
      "right('green', 2)": "en",
      "substring('green', 2, 3)": "ree",
      "repeat('ab', 2)": "abab",
      "ascii('a')": "97",
      "ifnull(null, 'a,b')": "a,b",
      "mod(3 + 4, 4)": "3",
      "convert('42', SQL_INTEGER)": "42",
      "convert(42, VARCHAR)": "42",
      "curdate()": expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
    };
    const escapes = Object.keys(calls).map((call) => `{fn ${call}}`);
    expect(await db.values(`select ${escapes.join(", ")}`)).toEqual(Object.values(calls));
  });

  it("lets no request value choose the table that is dropped", async () => {
    expect(await db.values(`drop table ${Q}`, { q: "tea" })).toEqual(anError("syntax"));
  });

  it("quotes a value where the grammar takes no parameter", async () => {
    const q = "a\\'); drop table tea; --";
    await db.values(`alter table tea add column note text default '${Q}'`, { q });
    expect(await db.values("select note from tea where id = 1")).toEqual([q]);
  });

  it("pastes what the sitemap spells", async () => {
    const sitemap = { "use-connection": "db", q: "id desc" };
    expect(await db.run(query(`select id from tea order by ${Q} limit 1`), {}, sitemap)).toContain("<id>3</id>");
  });

  it("numbers in-parameters by the author's question marks alone", async () => {
    const parameters = `<in-parameter nr="2" value="Sencha"/><in-parameter nr="1" value="2"/>`;
    const sql = `select '?${Q}', id from tea where id = ? or name = ? order by id`;
    expect(await db.values(sql, { q: "?" }, parameters)).toEqual(["??", "1", "??", "2"]);
    expect(await db.values("select ?")).toEqual(anError("No in-parameter"));
    expect(await db.values("select ?", {}, parameters)).toEqual(anError('no "\\?" for in-parameter 2'));
  });

  it("passes a row's values, NULL too, to nested queries", async () => {
    const name = '<ancestor-value level="1" name="NAME"/>';
    const inner = query(`select count(*) as n from tea where name = '${name}' and ${name} is not null`);
    const page = await db.run(query("select name from tea order by id", inner));
    expect(page.match(/(?<=<n>)\d/g)).toEqual(["1", "1", "0"]);
  });

  it("keeps every digit", async () => {
    expect(await db.values(`select 9223372036854775807, ${Q} + 0`, { q: "9007199254740993" })).toEqual([
      "9223372036854775807",
      "9007199254740993",
    ]);
    const q = "12345678901234567890.123456789";
    await db.values(`insert into tea values (4, ${Q})`, { q });
    expect(await db.values("select name from tea where id = 4")).toEqual([q]);
  });

  it("runs one statement a query", async () => {
    expect(await db.values("select 1; delete from tea")).toEqual(anError(""));
    expect(await db.values("select count(*) from tea;")).toEqual(["3"]);
  });

  it("lets a transaction span a document's queries", async () => {
    await db.run(["begin", "delete from tea where id = 1", "commit"].map((sql) => query(sql)).join(""));
    expect(await db.values("select count(*) from tea")).toEqual(["2"]);
  });

  it("rolls back a transaction that a request leaves open", async () => {
    await db.run(query("begin") + query("delete from tea") + query("select absent"));
    expect(db.log.at(-1)).toContain("rolled back");
    expect(await db.values("select count(*) from tea")).toEqual(["3"]);
  });

  it.each(["insert into tea values (2, 'Twin')", "select absent", "select ?", `select 1 from tea order by ${Q}`])(
    "commits nothing of a transaction in which %s has failed",
    async (failing) => {
      const statements = ["begin", "delete from tea where id = 1", failing, "delete from tea where id = 3", "commit"];
      const page = await db.run(queries(...statements, "select count(*) as n from tea"), { q: "id" });
      expect(page).toMatch(/is not run.*is rolled back.*<n>3<\/n>/);
    },
  );

  it("goes on after a failure from a savepoint that it returns to", async () => {
    const failure = ["savepoint s", "delete from tea", "select absent", "rollback to savepoint s"];
    await db.run(
      queries("begin", "delete from tea where id = 1", ...failure, "delete from tea where id = 2", "commit"),
    );
    expect(await db.values("select id from tea")).toEqual(["3"]);
  });

  it("runs nothing of a transaction that could not begin", async () => {
    await db.run(queries("begin wrongly", "delete from tea", "rollback", "delete from tea where id = 1"));
    expect(await db.values("select count(*) from tea")).toEqual(["2"]);
  });

  it("commits each query by itself outside a transaction, even beside one that fails", async () => {
    await db.run(
      queries("delete from tea where id = 1", "select absent", "delete from tea where id = 2", own.outsideTransaction),
    );
    expect(db.failures).toHaveLength(1);
    expect(await db.values("select id from tea")).toEqual(["3"]);
  });

  it("takes one value in both SELECT and GROUP BY, or DISTINCT and ORDER BY", async () => {
    const q = "2";
    const half = `id ${own.divide} ${Q}`;
    expect(await db.values(`select ${half} from tea group by ${half} order by 1`, { q })).toEqual(["0", "1"]);
    const text = `name || '${Q}'`;
    expect(await db.values(`select ${text} from tea where '${Q}' > id group by ${text}`, { q })).toEqual(["Sencha2"]);
    expect(await db.values(`select distinct ${half} from tea order by ${half}`, { q })).toEqual(["0", "1"]);
    await expectValueKept(db, `select distinct '[${Q}]'`);
  });

  it("rolls back when the request fails", async () => {
    await expect(db.run(`${query("begin")}${query("delete from tea")}<query/>`)).rejects.toThrow("execute-query");
    expect(await db.values("select count(*) from tea")).toEqual(["3"]);
  });

  it("keeps one request's temporary table from the next", async () => {
    expect(
      await db.run(query(`create ${own.temporary} table basket as select 5 as n`) + query("select n from basket")),
    ).toContain("<n>5</n>");
    expect(await db.values("select n from basket")).toEqual(anError("basket"));
  });

  it("gives a query its own connection, even past the pool's maximum", async () => {
    const own = query("select count(*) as n from tea", "<own-connection>true</own-connection>");
    expect(await db.run(query("begin") + query("delete from tea") + own)).toContain("<n>3</n>");
  });

  it("follows a change of schema under a prepared statement", async () => {
    expect(await db.values("select * from tea where id = 1")).toEqual(["1", "Sencha"]);
    await db.values("alter table tea add column price integer default 4");
    expect(await db.run(query("select * from tea where id = 1"))).toContain("<price>4</price>");
  });

  it("fails the request at an endless result, and serves the next", async () => {
    await expect(db.values(own.endless)).rejects.toMatchObject({ code: "IMAGO_LIMIT" });
    expect(await db.values("select 1")).toEqual(["1"]);
  });
}
