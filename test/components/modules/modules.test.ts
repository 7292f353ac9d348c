import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { routingSite, say } from "../routing-site.js";

function module(name: string, javaClass: string, configuration: string) {
  const className = `org.apache.cocoon.components.modules.input.${javaClass}`;
  return `<component-instance name="${name}" class="${className}">${configuration}</component-instance>`;
}

function siteSaying(text: string, modules = "", files = {}) {
  return routingSite(say(text), "", {
    "cocoon.xconf": `<cocoon><input-modules>${modules}</input-modules></cocoon>`,
    ...files,
  });
}

describe("input modules", () => {
  it("follows paths into the request's properties", async () => {
    const { text } = await siteSaying(
      "{request:cookieMap/b/value} {request:cookies[1]/name} {request:locales[2]/country} {request:serverName} " +
        "{request:serverPort} [{request:session/id}{request:constructor}{request:locale/constructor}]",
    );
    const headers = { cookie: "a=1; b=2", "accept-language": "fr, de-CH;q=0.5", host: "[::1]" };
    expect(await text("/", headers)).toBe("2 a CH [::1] 80 []");
  });

  it("gives the base path as the context path", async () => {
    const pipeline = say("{request:contextPath} {request:servletPath} {baselink:RequestBaseLink}");
    const { text } = await routingSite(pipeline, "", {}, { basePath: "/shop" });
    expect(await text("/shop/a%20b/c")).toBe("/shop /a b/c ../../");
  });

  it("encodes and decodes as a form does, in the declared encoding", async () => {
    const { text } = await siteSaying(
      "{url-encode:{request-param:v}} {latin:{request-param:v}} {url-decode:caf%C3%A9+100%}",
      module("latin", "URLEncodeModule", "<encoding>ISO-8859-1</encoding>"),
    );
    expect(await text("/?v=%C3%A9+%26*~")).toBe("%C3%A9+%26*%7E %E9+%26*%7E café 100%");
  });

  it("gives paths in the site's folder", async () => {
    const { text, folder } = await siteSaying("{realpath:} {realpath:/../a} {contextpath:b} {contextpath:/c}");
    expect(await text("/")).toBe(`${folder} ${folder}/a ${folder}/b ${folder}/c`);
  });

  it("formats the date by the pattern, or else as Java prints one", async () => {
    const { text } = await siteSaying("{date:yyyy-MM-dd HH:mm}|{date:now}");
    expect(await text("/")).toMatch(/^\d{4}-\d\d-\d\d \d\d:\d\d\|\w{3} \w{3} \d\d \d\d:\d\d:\d\d \S+ \d{4}$/);
  });

  it("draws a new random number for each request, within the limits", async () => {
    const { text } = await siteSaying(
      "{seven:x} {random:x}",
      module("seven", "RandomNumberModule", "<min>7</min><max>7</max>"),
    );
    const first = await text("/");
    expect(first).toMatch(/^7 \d+$/);
    expect(await text("/")).not.toBe(first);
  });

  it("chains, renames and digests the values of other modules", async () => {
    const { text } = await siteSaying(
      "{either:skin} {renamed:my.look} {hashed:skin}",
      module("defaults", "DefaultsModule", "<values><skin>plain</skin></values>") +
        module(
          "either",
          "ChainMetaModule",
          `<input-module name="request-param"/><input-module name="defaults"/><empty-as-null>true</empty-as-null>`,
        ) +
        module(
          "renamed",
          "SimpleMappingMetaModule",
          `<input-module name="either"/><rm-prefix>my.</rm-prefix><mapping in="look" out="sk"/><suffix>in</suffix>`,
        ) +
        module(
          "hashed",
          "DigestMetaModule",
          `<input-module name="defaults"/><algorithm>SHA-256</algorithm><encode>hex</encode>`,
        ),
    );
    const digest = createHash("sha256").update("saltplain").digest("hex");
    expect(await text("/?skin=dark")).toBe(`dark dark ${digest}`);
    expect(await text("/?skin=")).toBe(`plain plain ${digest}`);
  });

  it("reports a chain that holds itself", async () => {
    const { failure } = await siteSaying("{loop:a}", module("loop", "ChainMetaModule", `<input-module name="loop"/>`));
    expect(await failure("/")).toContain("gets its values from itself");
  });

  it("reads XML and properties files, and notices edits", async () => {
    const { text, write } = await siteSaying(
      "{xml:/c/n:skin/@name} {xml:count(//*)} [{xml:/none}] {text:site.title}",
      module("xml", "XMLFileModule", `<file src="context://c.xml"/><namespace prefix="n" uri="urn:n"/>`) +
        module("text", "PropertiesFileModule", `<file src="c.properties"/>`),
      {
        "c.xml": `<c><skin xmlns="urn:n" name="plain"/></c>`,
        "c.properties": Buffer.from("site.title = Café", "latin1"),
      },
    );
    expect(await text("/")).toBe("plain 2 [] Café");
    write({ "c.xml": `<c><skin xmlns="urn:n" name="dark"/><b/></c>`, "c.properties": "\ufeffsite.title: Thé\r\n" });
    expect(await text("/")).toBe("dark 3 [] Thé");
  });

  it("does not run the system-property module", async () => {
    const { get } = await siteSaying("{system-property:user.home}");
    expect((await get("/")).status).toBe(500);
  });
});
