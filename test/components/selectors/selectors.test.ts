import { describe, expect, it } from "vitest";
import { routingSite, say } from "../routing-site.js";

function selector(javaClass: string, configuration: string) {
  return `<map:selectors>
    <map:selector name="it" src="org.apache.cocoon.selection.${javaClass}">${configuration}</map:selector>
  </map:selectors>`;
}

function select(...tests: string[]) {
  const branches = tests.map((test) => `<map:when test="${test}">${say(test)}</map:when>`);
  return `<map:select type="it">${branches.join("")}</map:select>`;
}

describe("selectors", () => {
  it("looks for each of a name's hosts, in any case", async () => {
    const hosts = `<host name="shop" value="Shop.example"/><host name="shop" value="store."/>`;
    const { text } = await routingSite(select("shop"), selector("HostSelector", hosts));
    expect(await text("/", { host: "www.SHOP.example:81" })).toBe("shop");
    expect(await text("/", { host: "store.example" })).toBe("shop");
    expect(await text("/", { host: "news.example" })).toBe("nothing");
  });

  it("gives each cookie its own page, and says that the page varies", async () => {
    const { get, text } = await routingSite(
      select("a", "b"),
      selector("CookieSelector", "<cookie-name>c</cookie-name>"),
    );
    for (const value of ["a", "b", "a"]) expect(await text("/", { cookie: `c=${value}` })).toBe(value);
    expect((await get("/")).headers.vary).toContain("Cookie");
  });

  it.each([
    ["true", "sax"],
    ["false", "processing"],
  ])("with unroll=%s, takes ill-formed XML for a %s exception", async (unroll, name) => {
    const { text } = await routingSite(
      `<map:handle-errors>${select("sax", "processing")}</map:handle-errors>
       <map:match pattern="bad"><map:generate src="bad.xml"/><map:serialize/></map:match>`,
      selector(
        "ExceptionSelector",
        `<exception name="sax" class="org.xml.sax.SAXException"/>
         <exception name="processing" class="org.apache.cocoon.ProcessingException" unroll="${unroll}"/>`,
      ),
      { "bad.xml": "<open>" },
    );
    expect(await text("/bad")).toBe(name);
  });

  it("refuses the exception selector outside an error handler", async () => {
    const { failure } = await routingSite(select("a"), selector("ExceptionSelector", ""));
    expect(await failure("/")).toContain("Move this into map:handle-errors");
  });
});
