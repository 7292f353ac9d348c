import { describe, expect, it } from "vitest";
import { sitemap, testSite } from "../../support/site.js";

/** A page that shows `result`, with `$o` made and then changed by the other expressions. */
function stylesheet(result: string, object = "0", ...steps: string[]): string {
  const values = [...steps, result].map((select) => `<xsl:value-of select="${select.replaceAll("<", "&lt;")}"/>`);
  return `<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
      xmlns:j="http://xml.apache.org/xalan/java" xmlns:t="xalan://java.text" xmlns:u="xalan://java.util"
      xmlns:d="http://exslt.org/dates-and-times">
    <xsl:template match="/"><p><xsl:variable name="o" select="${object}"/>${values.join("")}</p></xsl:template>
  </xsl:stylesheet>`;
}

async function pagesOf(rows: string[][]) {
  const { get } = await testSite({
    "sitemap.xmap": sitemap(`<map:match pattern="*"><map:generate src="data.xml"/>
      <map:transform src="{1}.xsl" type="xalan"/><map:serialize type="text"/></map:match>`),
    "data.xml": "<data/>",
    ...Object.fromEntries(rows.map(([result, ...rest], index) => [`${index}.xsl`, stylesheet(result, ...rest)])),
  });
  return (index: number) => get(`/${index}`);
}

/** Each row starts with what Xalan gives. */
async function expectAsXalan(rows: string[][]) {
  const page = await pagesOf(rows.map((row) => row.slice(1)));
  const texts = [];
  for (const index of rows.keys()) texts.push((await page(index)).text);
  expect(texts).toEqual(rows.map(([expected]) => expected));
}

const DAY = "j:format(t:SimpleDateFormat.new('yyyy-MM-dd HH:mm'), j:getTime($o))";
const JANUARY_31 = "u:GregorianCalendar.new(2004, 0, 31, 13, 4)";
const NUMBERS = "t:NumberFormat.getInstance()";
const decimal = (pattern, number) => `j:format(t:DecimalFormat.new('${pattern}'), ${number})`;

describe("Java's dates and formats in a stylesheet", () => {
  it("counts with calendars", () =>
    expectAsXalan([
      ["2004-02-29 13:04", DAY, JANUARY_31, "j:add($o, 2, 1)"],
      ["2004-01-03 13:04", DAY, JANUARY_31, "j:roll($o, 5, 3)"],
      ["2004-02-05 13:04", DAY, JANUARY_31, "j:set($o, 2, 1)", "j:set($o, 5, 5)"],
      ["2004-04-09 13:04", DAY, JANUARY_31, "j:set($o, 6, 100)"],
      ["1582-10-15 00:00", DAY, "u:GregorianCalendar.new(1582, 9, 4)", "j:add($o, 5, 1)"],
      ["294", "concat(j:getActualMaximum($o, 5), j:getActualMaximum($o, 8))", "u:GregorianCalendar.new(2004, 1, 9)"],
      ["104 0", "concat(j:getYear($o), ' ', j:getDay($o))", "u:Date.new(104, 1, 29)"],
      ["Sat 29 Feb 1500", "d:format-date('1500-02-29', 'EEE d MMM yyyy')"],
    ]));

  it("writes dates in a zone and a locale", () =>
    expectAsXalan([
      [
        "Sunday, February 29, 2004 10:04 PM",
        "j:format($o, u:Date.new(1078059845000))",
        "t:DateFormat.getDateTimeInstance(0, 3)",
        "j:setTimeZone($o, u:TimeZone.getTimeZone('Asia/Tokyo'))",
      ],
      [
        "19 Oct 250 BC",
        "j:format($o, u:Date.new(-70000000000000))",
        "t:SimpleDateFormat.new('d MMM y G')",
        "j:setTimeZone($o, u:TimeZone.getTimeZone('UTC'))",
      ],
      ["GMT", "j:getID(u:TimeZone.getTimeZone('Nowhere'))"],
      ["iw_IL Hebrew (Israel)", "concat(j:toString($o), ' ', j:getDisplayName($o))", "u:Locale.new('he', 'IL')"],
      [
        "-10",
        "concat(j:compare($o, 'a', 'B'), j:compare($o, 'é', 'E'))",
        "t:Collator.getInstance()",
        "j:setStrength($o, 0)",
      ],
    ]));

  it("writes and reads numbers and messages", () =>
    expectAsXalan([
      ["2.67", decimal("#,##0.00", 2.675)],
      ["-1.20E-4", decimal("0.00E0", -0.00012)],
      ["($5.00)", decimal("¤#,##0.00;(¤#)", -5)],
      ["-1.234,57 €", "j:format(t:NumberFormat.getCurrencyInstance(u:Locale.new('de', 'DE')), -1234.567)"],
      ["04.568", "j:format($o, 1204.5678)", NUMBERS, "j:setMaximumIntegerDigits($o, 2)"],
      ["1.999", "j:format($o, 1.9999)", NUMBERS, "j:setRoundingMode($o, j:java.math.RoundingMode.valueOf('DOWN'))"],
      ["1234.5", "j:parse($o, '1,234.5x')", NUMBERS],
      [
        "{0} 1,234 files {1}",
        "j:format(t:MessageFormat.new(&quot;'{0}' {0,choice,0#none|1<{0} files} {1}&quot;), j:toArray($o))",
        "u:ArrayList.new()",
        "substring(j:add($o, 1234), 9)",
      ],
    ]));

  it("fails on a bad pattern, and on a day that a strict format does not have", async () => {
    const page = await pagesOf([
      ["t:SimpleDateFormat.new('d of M')"],
      [decimal("0#", 1)],
      ["j:parse($o, '2003-02-30')", "t:SimpleDateFormat.new('y-M-d')", "j:setLenient($o, false())"],
    ]);
    for (const index of [0, 1, 2]) expect((await page(index)).status).toBe(500);
  });

  it("shows the present time in each request", async () => {
    const page = await pagesOf([["j:getTimeInMillis(u:Calendar.getInstance())"]]);
    const first = Number((await page(0)).text);
    await expect.poll(async () => Number((await page(0)).text)).toBeGreaterThan(first);
  });
});
