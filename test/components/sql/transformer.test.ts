import { describe, expect, it } from "vitest";
import { database, dataSource, query } from "./fixture.js";

const URL = "jdbc:sqlite::memory:";
const { run, values } = database(dataSource({ url: URL }));

describe("the sql transformer", () => {
  it("leaves the rest of the document as it is", async () => {
    expect(await run(`<!--a--><s:list n="1">x${query("select 1 as n")}y</s:list><s:end/>`)).toBe(
      '<!--a--><s:list n="1">x<rowset><row><n>1</n></row></rowset>y</s:list><s:end/>',
    );
  });

  it("lets a query's elements override the step's parameters", async () => {
    const sitemap = { "use-connection": "absent", "doc-element": "teas", "show-nr-of-rows": "true" };
    const settings = `<use-connection> db </use-connection><row-element>tea</row-element><namespace-uri>urn:shop</namespace-uri><column-case>uppercase</column-case>`;
    expect(
      await run(`<execute-query><query name="all">select 1 as n</query>${settings}</execute-query>`, {}, sitemap),
    ).toBe('<sql:teas xmlns:sql="urn:shop" nrofrows="1" name="all"><sql:tea><sql:N>1</sql:N></sql:tea></sql:teas>');
  });

  it("reaches rows two levels out", async () => {
    const sum = query('select <ancestor-value level="2" name="n"/> + <ancestor-value level="1" name="n"/> as total');
    expect(await run(query("select 40 as n", query("select 2 as n", sum)))).toContain("<total>42</total>");
  });

  it("makes XML names of columns, and replaces characters that XML forbids", async () => {
    expect(await run(query(`select count(*), 'a' || char(1) || 'b' as "2:nd", 1 as ""`))).toBe(
      "<rowset><row><count___>1</count___><_2_nd>a\uFFFDb</_2_nd><_>1</_></row></rowset>",
    );
  });

  it("stores markup and gives it back as markup", async () => {
    expect(await run(query("select '<xml><s:p>It's <s:b>hot</s:b></s:p></xml>' as body"))).toContain(
      "<body><s:p>It's <s:b>hot</s:b></s:p></body>",
    );
  });

  it.each(["<p>open", '<!DOCTYPE p [<!ENTITY e "x">]><p>&e;</p>', "<a/></value><value>"])(
    "gives %s as text",
    async (q) => expect(await values(`select '<substitute-value name="q"/>'`, { q })).toEqual([q]),
  );

  it.each([
    ["<query>select 1</query>", "must stand in an execute-query"],
    [query("select <substitute-value/>"), 'needs the attribute "name"'],
    [query('select <ancestor-value level="1" name="id"/>'), "nested 0 deep"],
    [query("select ?", '<in-parameter nr="first"/>'), "Count from 1"],
    [query("select 1", "<escape-string/>"), "must stand in a query"],
    [query("select 1", "<row-element>a row</row-element>"), "not an XML name"],
  ])("fails the request for %s", async (content, complaint) => {
    await expect(run(content)).rejects.toMatchObject({
      code: "IMAGO_SQL",
      message: expect.stringContaining(complaint),
    });
  });

  it("takes a dburl only when a data source has it", async () => {
    expect(await run(query("select 1 as n", `<dburl>${URL}</dburl>`), {}, {})).toContain("<n>1</n>");
    expect(await run(query("select 1", "<dburl>jdbc:sqlite:absent/other.db</dburl>"), {}, {})).toContain(
      "<error>No data source has the query's dburl",
    );
  });

  it("says what to use in place of another driver, without showing its URL", async () => {
    const [error] = await database(dataSource({ url: "jdbc:hsqldb:/srv/db;password=secret" })).values("select 1");
    expect(error).toMatch(/jdbc:hsqldb:.*Use jdbc:sqlite:FILE, jdbc:postgresql:.* or jdbc:mysql:/);
    expect(error).not.toMatch(/srv|secret/);
  });
});
