import { describe, expect, it } from "vitest";
import { imago } from "../../support/cli.js";
import { sitemap, stylesheet, temporaryFolder, testSite } from "../../support/site.js";
import { template } from "./flow-site.js";

const DECLARATIONS = `<map:components><map:classes><map:class name="org.shop.Till" src="till.js"/></map:classes></map:components>
  <map:flow><map:script src="flow.js"/></map:flow>`;

const till = (cacheable: boolean) => `import { sign } from "./sign.js";
  export default class {
    static cacheable = ${cacheable};
    static RATE = 2;
    static price(amount) { return sign + amount; }
    static fail() { throw new Error("jammed"); }
    constructor(total) { this.total = total; }
    add(amounts) { for (const amount of amounts) this.total += amount; return this; }
    getTotal() { return this.total; }
    toString() { return "till of " + this.total; }
  }`;

const FILES = {
  "sitemap.xmap": sitemap(`
    <map:match pattern="styled">
      <map:generate src="a.xml"/><map:transform src="a.xsl"/><map:serialize type="xml"/>
    </map:match>
    <map:match pattern="view">
      <map:generate type="jx" src="view.xml"><map:parameter name="till" value="{flow-attribute:till}"/></map:generate>
      <map:serialize type="xml"/>
    </map:match>
    <map:match pattern="*"><map:call function="{1}"/></map:match>`).replace("<map:pipelines>", `${DECLARATIONS}$&`),
  "till.js": till(true),
  "sign.js": 'export const sign = "$";',
  "a.xml": "<a>3</a>",
  "a.xsl": stylesheet(`<xsl:template match="/" xmlns:till="xalan://org.shop.Till">
    <b><xsl:value-of select="concat(till:price(a), ' ', till:getTotal(till:new(4)))"/></b></xsl:template>`),
  "view.xml": template("${price} ${till.total} ${parameters.till}"),
  "flow.js": `importPackage(org.shop);
    function go() {
      cocoon.sendPage("view", { price: Till.price(Till.RATE), till: new Till(1).add(new java.util.Vector([2, 3])) });
    }
    function fail() { Packages.org.shop.Till.fail(); }
    function other() { new org.shop.Safe(); }`,
};

describe("a site's own Java class", () => {
  it("serves stylesheets and flowscript, and shows an edit at once", async () => {
    const site = await testSite(FILES);
    expect((await site.get("/styled")).text).toContain(">$3 4<");
    expect((await site.get("/go")).text).toContain(">$2 6 till of 6<");
    site.write({ "sign.js": 'export const sign = "EUR";' });
    expect((await site.get("/styled")).text).toContain(">EUR3 4<");
    expect((await site.get("/go")).text).toContain(">EUR2 6 till of 6<");
    expect((await site.get("/fail")).status).toBe(500);
    expect(site.log.join()).toMatch(/till\.js:6.*jammed/);
  });

  it("keeps a page out of the cache unless it says that it is cacheable", async () => {
    const site = await testSite(FILES);
    const report = async () => JSON.stringify((await site.site.watch({ url: "/styled" })).explanation);
    expect(await report()).not.toContain("does not say");
    site.write({ "till.js": till(false) });
    expect(await report()).toContain("the class org.shop.Till does not say that it is cacheable");
  });

  it("is known to imago check, which lists the classes that nothing supplies", () => {
    expect(JSON.parse(imago("check", temporaryFolder(FILES), "--json").stdout).findings).toMatchObject([
      { severity: "warning", message: expect.stringContaining("org.shop.Safe") },
    ]);
  });
});
