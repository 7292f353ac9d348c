import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { limitsOf } from "../../../src/config/limits.js";
import { DEFAULT_LIMITS, LIMITS, type LimitName, spelled } from "../../../src/base/limits.js";
import { settingsOf } from "../../../src/site/options.js";
import { imago } from "../../support/cli.js";
import { temporaryFolder } from "../../support/site.js";
import { FILES, limitedSite, nested } from "./fixture.js";
import { FEATURES } from "../../../dist/features/index.js";

const NAMES = Object.keys(LIMITS) as LimitName[];
const xconf = (limits: string) => ({ "cocoon.xconf": `<cocoon>${limits}</cocoon>` });

describe("the limits", () => {
  it("are the table of the manual", () => {
    const rows = NAMES.map((name) => {
      const { unit, range, meaning } = LIMITS[name];
      const [usual, most] = [DEFAULT_LIMITS[name], range[1]].map((amount) => spelled(name, amount));
      return `| \`${name}\` | ${usual} | ${most} | ${unit} | ${meaning} |`;
    });
    const manual = readFileSync(new URL("../../../docs/limits.md", import.meta.url), "utf8");
    expect(manual).toContain(`| --- |\n${rows.join("\n")}\n\n`);
  });

  it("can be given as they are printed", () => {
    const printed = NAMES.map((name) => [name, spelled(name, DEFAULT_LIMITS[name])]);
    expect(limitsOf(undefined, Object.fromEntries(printed))).toEqual(DEFAULT_LIMITS);
    expect(limitsOf(undefined, { "output-size": " 1.5 gb" })["output-size"]).toBe(1.5 * 2 ** 30);
  });

  it("are set by the short options, unless they are named too", () => {
    const { limits } = settingsOf({
      features: FEATURES,
      folder: temporaryFolder(),
      timeout: 5,
      memory: 64,
      queue: 3,
      limits: { queue: 7 },
    });
    expect(limits).toMatchObject({ timeout: 5, "publication-timeout": 5, memory: 64 << 20, queue: 7 });
  });

  it.each([
    [{ documentSize: 1 }, 'no limit is named "documentSize". Did you mean "document-size"?'],
    [{ size: 1 }, "The limits are request-body, request-bodies,"],
    [{ "document-size": "big" }, 'cannot be "big". Give a size from 1B to 500MB, such as 64MB.'],
    [{ "document-depth": 1.5 }, "Give a number of levels from 1 to 10,000, such as 1,000."],
    [{ "sql-rows": "1,00" }, "Give a number of rows"],
    [{ memory: 1024 }, "Give a size from 32MB"],
    [{ timeout: 0 }, "Give a number of seconds"],
  ])("refuse %o", async (limits, message) => {
    await expect(limitedSite(limits)).rejects.toThrow(message);
  });

  it("come from cocoon.xconf, and a flag wins", () => {
    const site = temporaryFolder({ ...FILES, ...xconf('<limits document-depth="8"/>'), "b.xml": nested(9) });
    const render = (...flags: string[]) => imago("render", "/as/xml/b.xml", "--site", site, ...flags);
    expect(render()).toMatchObject({ status: 1, stderr: expect.stringMatching(/b\.xml:1:25 .*limit of 8 levels/) });
    expect(render("--limit", "document-depth=9", "--limit", "queue=1").status).toBe(0);
    expect(render("--limit", "document-dept=9").stderr).toContain('Did you mean "document-depth"?');
    expect(render("--limit", "9").stderr).toContain("Give a name and a value");
  });

  it.each([
    ['<limits sql-row="1"/>', 'Did you mean "sql-rows"?'],
    ["<limits><sql-rows>1</sql-rows></limits>", "takes attributes"],
  ])("refuse %s in cocoon.xconf", async (limits, message) => {
    await expect(limitedSite({}, xconf(limits))).rejects.toThrow(message);
  });

  it("hold for what the main thread reads, site by site", async () => {
    const [low, usual] = await Promise.all([limitedSite({ "document-depth": 3 }), limitedSite({})]);
    expect([(await low.get("/read/a.xml")).status, (await usual.get("/read/a.xml")).status]).toEqual([500, 200]);
    expect(low.log.at(-1)).toMatch(/sitemap\.xmap.*document-depth/);
  });

  it("hold for a publication, which has a time of its own", () => {
    const site = temporaryFolder({
      ...xconf('<limits timeout="0.001"/>'),
      "guide.xml": `<!DOCTYPE document PUBLIC "-//APACHE//DTD Documentation V1.0//EN" "document-v10.dtd">
        <document><header><title>Moths</title><authors><person name="The keepers"/></authors></header>
        <body><s1 title="Eggs"><p>${"Lay. ".repeat(50_000)}</p></s1></body></document>`,
    });
    const publish = (...flags: string[]) =>
      imago("publish", join(site, "guide.xml"), "--toolchain", "html", "--out", temporaryFolder(), ...flags);
    expect(publish().status).toBe(0);
    for (const [name, value] of [
      ["document-size", "200KB"],
      ["output-size", "200KB"],
      ["publication-timeout", "0.001s"],
    ]) {
      expect(publish("--limit", `${name}=${value}`).stderr).toContain(`passes the ${name} limit of ${value}`);
    }
  });
});
