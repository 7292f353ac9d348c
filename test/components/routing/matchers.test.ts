import { describe, expect, it } from "vitest";
import { routingSite, say } from "./fixtures.js";

function matcher(javaClass: string, configuration = "") {
  return `<map:matchers>
    <map:matcher name="it" src="org.apache.cocoon.matching.${javaClass}">${configuration}</map:matcher>
  </map:matchers>`;
}

describe("matchers", () => {
  it("matches the host with its port", async () => {
    const { text } = await routingSite(`<map:match type="host" pattern="*.example:*">${say("{1} {2}")}</map:match>`);
    expect(await text("/", { host: "shop.example:81" })).toBe("shop 81");
    expect(await text("/", { host: "shop.invalid" })).toBe("nothing");
  });

  it("prefers the name that the step gives to the declared one", async () => {
    const { text } = await routingSite(
      `<map:match type="it" pattern="*-*"><map:parameter name="parameter-name" value="b"/>${say("{2}")}</map:match>`,
      matcher("WildcardRequestParameterMatcher", "<parameter-name>a</parameter-name>"),
    );
    expect(await text("/?a=1-2&b=3-4")).toBe("4");
  });

  it("takes an empty regexp for the empty path", async () => {
    const { text } = await routingSite(`<map:match type="regexp" pattern="">${say("home")}</map:match>`);
    expect([await text("/"), await text("/a")]).toEqual(["home", "nothing"]);
  });

  it("warns of a matcher that names no header", async () => {
    const { text, log } = await routingSite(
      `<map:match type="it" pattern=".*">${say("matched")}</map:match>`,
      matcher("RegexpHeaderMatcher"),
    );
    expect(await text("/")).toBe("nothing");
    expect(log.join()).toContain('"it" has no header-name');
  });

  it("finds no session attribute", async () => {
    const { text } = await routingSite(`<map:match type="sessionstate" pattern="**">${say("matched")}</map:match>`);
    expect(await text("/")).toBe("nothing");
  });
});

describe("the mount-table matcher", () => {
  const match = (type: string) => `<map:match type="${type}" pattern="t.xml">${say("{uri-prefix} {src}")}</map:match>`;

  it("takes the longest prefix, and follows the table as it changes", async () => {
    const { text, write } = await routingSite(match("mount-table"));
    expect(await text("/a/b/c")).toBe("nothing");
    write({ "t.xml": `<t><mount uri-prefix="a" src="one"/><mount uri-prefix="a/b/" src="two"/></t>` });
    expect([await text("/a/b/c"), await text("/a/c"), await text("/ab")]).toEqual(["a/b/ two", "a/ one", "nothing"]);
    write({ "t.xml": `<t><mount uri-prefix="" src="all"/></t>` });
    expect(await text("/a/b/c")).toBe(" all");
  });

  it("passes over a table outside the site, as the stock root sitemap names one", async () => {
    const { text } = await routingSite(match("mount-table").replace("t.xml", "../../mount-table.xml"));
    expect(await text("/a")).toBe("nothing");
  });

  it("names a table that is missing, and the line of a bad entry", async () => {
    const { failure, write } = await routingSite(match("it"), matcher("MountTableMatcher"));
    expect(await failure("/a")).toContain("ignore-missing-tables");
    write({ "t.xml": `<t>\n<mount src="one"/></t>` });
    expect(await failure("/a")).toContain("t.xml:2");
  });
});
