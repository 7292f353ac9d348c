import { describe, expect, it } from "vitest";
import { failureOf, siteFor } from "./site.js";

const map = (members: string) => `<map xmlns="http://www.w3.org/2005/xpath-functions">${members}</map>`;

describe("the json serializer", () => {
  it("writes each kind of value, with every digit of a number", async () => {
    const members = String.raw`<string key='"'>é"\&#10;&lt;/</string> <string key="e" escaped="true">\u0041"</string>
      <array key="a"><number>+012345678901234567890</number><number>-.5e3</number><boolean>1</boolean><null/><map/></array>`;
    const { text, headers } = await (await siteFor("json", map(members))).get("/page");
    expect(text).toBe(String.raw`{"\"":"é\"\\\n<\/","e":"\u0041\"","a":[12345678901234567890,-0.5e3,true,null,{}]}`);
    expect(headers["content-type"]).toBe("application/json; charset=UTF-8");
  });

  it("refuses what is not the XML form of JSON, and says why", async () => {
    const site = await siteFor("json", "");
    for (const [document, cause] of [
      ["<map/>", "is not in the namespace"],
      [map("<null/>"), "needs a key"],
      [map('<null key="A"/><null key="\\u0041" escaped-key="1"/>'), "repeats a key"],
      [map('<number key="n">NaN</number>'), "no finite number"],
      [map('<string key="s" escaped="true">\\x</string>'), "FOJS0007"],
      [map("loose"), "holds text"],
    ]) {
      site.write({ "doc.xml": document });
      expect(await failureOf(site)).toContain(cause);
    }
  });
});
