import { describe, expect, it } from "vitest";
import { routingSite, say } from "../routing-site.js";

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

  it.each([
    ["wildcard", "**a**/*b"],
    ["regexp", "(.*)a(.*)\\d"],
  ])("holds all the %s patterns of a request to one limit, and the next request to its own", async (type, pattern) => {
    const match = `<map:match type="${type}" pattern="${pattern}"><map:match pattern="never"/></map:match>`;
    const [one, many] = await Promise.all([routingSite(match), routingSite(match.repeat(100))]);
    const path = `/${"a/".repeat(2000)}b`;
    expect(await one.text(path)).toBe("nothing");
    expect(await many.failure(path)).toContain("passes the match-steps limit");
    expect(await many.text("/a/b")).toBe("nothing");
  });

  it.each([
    ["application/x-www-form-urlencoded", (fields: number) => Array(fields).fill("a=1").join("&")],
    [
      "multipart/form-data; boundary=b",
      (fields: number) => `${'--b\r\nContent-Disposition: form-data; name="a"\r\n\r\n1\r\n'.repeat(fields)}--b--\r\n`,
    ],
  ])("reads a form in %s up to the limit on fields", async (type, form) => {
    const match = `<map:match type="request-parameter" pattern="a">${say("{1}")}</map:match>`;
    const { get, log } = await routingSite(match, "", {}, { limits: { "form-fields": 3 } });
    const post = (fields: number) =>
      get("/", { method: "POST", headers: { "content-type": type }, body: form(fields) });
    expect((await post(3)).text).toBe("1");
    expect((await post(4)).status).toBe(413);
    expect(log.join()).toContain("passes the form-fields limit");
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
