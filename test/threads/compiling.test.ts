import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { sitemap, stylesheet, testSite } from "../support/site.js";

/** Holds up the compile that imports it, until the file "go" is there. */
const GATE = `import { existsSync } from "node:fs";
  import { setTimeout } from "node:timers/promises";
  export default { cacheable: true, async read(step, context) {
    while (!existsSync(new URL("go", import.meta.url))) await setTimeout(10);
    return { body: '${stylesheet("")}', contentType: "text/xml" };
  } };`;

const EFFECT = `import { writeFileSync } from "node:fs";
  export default { transform: (input) => (writeFileSync(new URL("ran", import.meta.url), ""), input) };`;

const FILES = {
  "sitemap.xmap": sitemap(
    `<map:match pattern="gate"><map:read type="gate"/></map:match>
    <map:match pattern="page">
      <map:generate src="a.xml"/><map:transform src="page.xsl"/><map:transform type="effect"/><map:serialize type="text"/>
    </map:match>`,
    `<map:readers><map:reader name="gate" src="./gate.js"/></map:readers>
    <map:transformers><map:transformer name="effect" src="./effect.js"/></map:transformers>`,
  ),
  "gate.js": GATE,
  "effect.js": EFFECT,
  "a.xml": "<a/>",
  "page.xsl": stylesheet('<xsl:import href="cocoon:/gate"/><xsl:template match="/">done</xsl:template>'),
};

const until = (holds: () => boolean) => expect.poll(holds, { timeout: 60_000, interval: 10 }).toBe(true);

describe("a compile that passes the deadline", () => {
  it("goes on for the next request, while the rest of its page does not run", async () => {
    const { get, log, site, write, folder } = await testSite(FILES, { timeout: 3, workers: 1 });
    expect((await get("/page")).status).toBe(503);
    expect(log.at(-1)).toMatch(/page\.xsl IMAGO_TIMEOUT the stylesheet is still compiling.*--limit timeout=/);
    write({ go: "" });
    await until(() => site.statistics().threads.running === 0);
    expect(existsSync(join(folder, "ran"))).toBe(false);
    expect(site.statistics().threads.started).toBe(1);
    expect((await get("/page")).text).toBe("done");
  });

  it("does not hold up the mended stylesheet, and ends at a limit of its own", async () => {
    const endless = "some $i in 1 to 1000000, $j in 1 to 1000000 satisfies $i + $j = 0";
    const files = { ...FILES, "page.xsl": stylesheet(`<xsl:template match="/" use-when="${endless}"/>`, "2.0") };
    const { get, log, site, write } = await testSite(files, {
      timeout: 3,
      workers: 1,
      limits: { "compile-timeout": 5 },
    });
    expect((await get("/page")).status).toBe(503);
    write({ "page.xsl": stylesheet('<xsl:template match="/">mended</xsl:template>') });
    expect((await get("/page")).text).toBe("mended");
    await until(() => site.statistics().threads.running === 0);
    expect(log.join("\n")).toMatch(/page\.xsl IMAGO_TIMEOUT .*passes the compile-timeout limit of 5s/);
  });
});
