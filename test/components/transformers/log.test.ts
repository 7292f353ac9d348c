import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { sitemap, testSite } from "../../support/site.js";

async function requestedTwice(parameters: Record<string, string>) {
  const settings = Object.entries(parameters).map(
    ([name, value]) => `<map:parameter name="${name}" value="${value}"/>`,
  );
  const site = await testSite({
    "doc.xml": '<a b="1">x\ny</a>',
    "sitemap.xmap": sitemap(`<map:match pattern="page"><map:generate src="doc.xml"/>
      <map:transform type="log">${settings.join("")}</map:transform><map:serialize type="xml"/></map:match>`),
  });
  await site.get("/page");
  return { ...site, response: await site.get("/page") };
}

describe("the log transformer", () => {
  it("passes the document on and logs one line an event", async () => {
    const { response, log } = await requestedTwice({});
    expect(response.text).toContain('<a b="1">x\ny</a>');
    expect(log).toContain("[characters] x\\ny");
  });

  it.each([
    ["false", 1],
    ["true", 2],
  ])("with append=%s leaves %i of two requests in its file", async (append, count) => {
    const { folder } = await requestedTwice({ logfile: "logs/events.log", append });
    expect(readFileSync(join(folder, "logs/events.log"), "utf8").match(/\[startElement]/g)).toHaveLength(count);
  });
});
