import { describe, expect, it } from "vitest";
import { flowSite, template } from "./flow-site.js";

const FLOW = `function page() {
  var shop = { town: "Harbour", teas: [{ name: "Sencha", price: 3 }, { name: "Assam", price: 2.5, hot: false }] };
  shop.self = shop;
  cocoon.sendPage("view/page", { shop: shop, day: new Date(86400000), markup: "<a><b/></a>" });
}`;

async function expectPages(pairs: [string, string][]) {
  const page = template(pairs.map(([source]) => source).join("~"));
  const site = await flowSite({ "flow.js": FLOW, "page.xml": page, "part.xml": "<i>${town} #{town}</i>" });
  const content = await site.content("/page?q=%24%7B1%2B1%7D&end=--%3E");
  expect(content.split("~")).toEqual(pairs.map(([, expected]) => expected));
}

describe("a JX template", () => {
  it("evaluates JEXL as Java would", () =>
    expectPages([
      ["${6 / 2} ${7 mod 4} ${'a' + 1} ${'1' + 2} ${1.5 * 2}", "3.0 3 a1 3 3.0"],
      ["${empty(no) and not empty shop.teas} ${size(shop.teas) ge 2}", "true true"],
      ["${shop.teas[1].name.substring(1, 3)} ${shop.teas.get(0).keySet()}", "ss [name, price]"],
      ["${'a,b,,'.split(',')} ${'ab'.replaceAll('(a)', '$1$1')} ${no.trim()}", "[a, b] aab "],
      ["[${shop.constructor}${shop.__proto__}${''.constructor}${process}${cocoon.request.constructor}]", "[]"],
    ]));

  it("evaluates JXPath over the flow's data", () =>
    expectPages([
      ["#{shop/teas[price &lt; 3]/name} #{/shop/self/../town} #{count(shop/teas)}", "Assam Harbour 2.0"],
      ['<jx:forEach select="#{shop/teas}">#{@name}/#{../town};</jx:forEach>', "Sencha/Harbour;Assam/Harbour;"],
      ['<jx:if test="#{shop/teas[2]/hot}">hot</jx:if>#{$cocoon/request/method}', "GET"],
      ["#{getParameter($cocoon/request, 'q')}", "${1+1}"],
    ]));

  it("runs each instruction", () =>
    expectPages([
      ['<jx:import uri="part.xml" context="${shop}"/>', "<i>Harbour Harbour</i>"],
      [
        '<jx:set var="v"><b>${1}</b></jx:set>${v}<jx:out value="${markup}" xmlize="true" strip-root="true"/>',
        "<b>1</b><b/>",
      ],
      ['<jx:element name="e${1}"> <jx:attribute name="a">${2}</jx:attribute></jx:element>', '<e1 a="2"> </e1>'],
      [
        '<jx:macro name="m"><jx:parameter name="a" default="d"/>${a}<jx:eval select="${macro.body}"/></jx:macro><m>x</m>',
        "dx",
      ],
      ['<jx:call macro="m"><jx:parameter name="a" value="${3}"/>y</jx:call>', "3y"],
      ['<jx:formatNumber value="1234.5" pattern="#,##0.00" locale="de_DE"/>', "1.234,50"],
      ['<jx:formatNumber value="2.5" type="currency" locale="en_GB"/>', "£2.50"],
      ['<jx:formatDate value="${day}" pattern="yyyy-MM-dd" timeZone="UTC" var="d"/>${d}', "1970-01-02"],
      ['<jx:formatDate value="${day}" dateStyle="long" timeZone="UTC"/>', "January 2, 1970"],
    ]));

  it("keeps request text as text", () =>
    expectPages([
      ['<jx:set var="q" value="${cocoon.request.q}"/><b c="${q}">${q}</b>', '<b c="${1+1}">${1+1}</b>'],
      ["<jx:comment>${cocoon.request.end}</jx:comment>", "<!--- -&gt;-->"],
    ]));

  it("gives each user their own page, and shows an edit to an import", async () => {
    const page = template('${cocoon.request.getHeader("X-User")}<jx:import uri="part.xml"/>');
    const site = await flowSite({ "page.xml": page, "part.xml": "<a/>" });
    expect(await site.content("/view/page", { headers: { "x-user": "one" } })).toBe("one<a/>");
    expect(await site.content("/view/page", { headers: { "x-user": "two" } })).toBe("two<a/>");
    site.write({ "part.xml": "<b/>" });
    expect(await site.content("/view/page", { headers: { "x-user": "two" } })).toBe("two<b/>");
  });

  it("lets the attributes for digits and grouping beat a number's pattern", async () => {
    const settings = [
      "",
      'maxFractionDigits="1"',
      'minFractionDigits="4"',
      'isGroupingUsed="false"',
      'minIntegerDigits="7"',
      'maxIntegerDigits="2"',
    ];
    const numbers = settings.map((each) => `<jx:formatNumber value="1234.567" pattern="#,##0.00" ${each}/>`);
    const site = await flowSite({ "page.xml": template(numbers.join("|")) });
    expect(await site.content("/view/page")).toBe("1,234.57|1,234.6|1,234.5670|1234.57|0,001,234.57|34.57");
  });

  it("is never a posted document", async () => {
    const site = await flowSite({});
    const post = (body: string) => ({
      method: "POST",
      headers: { "content-type": "text/xml" },
      body: Buffer.from(body),
    });
    expect(await site.content("/posted", post("<p>${1 + 1}</p>"))).toBe("${1 + 1}");
    expect((await site.get("/posted", post(template('<jx:import uri="sitemap.xmap"/>')))).status).toBe(400);
  });

  it("names the file and line of an error", async () => {
    const site = await flowSite({
      "bad.xml": template("\n<b>${1 +}</b>"),
      "loop.xml": template('<jx:import uri="loop.xml"/>'),
    });
    expect(await site.failure("/view/bad")).toMatch(/bad\.xml:2/);
    expect(await site.failure("/view/loop")).toContain("IMAGO_LIMIT");
  });
});
