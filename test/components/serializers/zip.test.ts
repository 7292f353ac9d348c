import { strFromU8, unzipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { failureOf, siteFor } from "./site.js";

const archive = (entries: string) =>
  `<z:archive xmlns:z="http://apache.org/cocoon/zip-archive/1.0" xmlns:k="urn:kept">${entries}</z:archive>`;

describe("the zip serializer", () => {
  it("packs sources and inline documents, and packs them again after an edit", async () => {
    const entries = '<z:entry name="a.txt" src="a.txt"/><z:entry name="d/é.xml" serializer="xml"> <b/> </z:entry>';
    const site = await siteFor("zip", archive(entries), { "a.txt": "first" });
    const files = unzipSync((await site.get("/page")).bytes);
    expect(strFromU8(files["a.txt"])).toBe("first");
    expect(strFromU8(files["d/é.xml"])).toBe('<?xml version="1.0" encoding="UTF-8"?><b xmlns:k="urn:kept"/>');
    site.write({ "a.txt": "second" });
    expect(strFromU8(unzipSync((await site.get("/page")).bytes)["a.txt"])).toBe("second");
  });

  it("refuses a bad entry, and says why", async () => {
    const site = await siteFor("zip", "");
    const named = (name: string) => `<z:entry name="${name}" src="doc.xml"/>`;
    for (const [entries, cause] of [
      ...["../a", "a/../../b", "..\\a", "/a", "C:a"].map((name) => [named(name), "outside its folder"]),
      [named("a") + named("a"), "occurs twice"],
      ['<z:entry name="a" serializer="constructor"><a/></z:entry>', "does not declare"],
      ['<z:entry name="a" serializer="xml">text</z:entry>', "exactly one element"],
    ]) {
      site.write({ "doc.xml": archive(entries) });
      expect(await failureOf(site)).toContain(cause);
    }
  });
});
