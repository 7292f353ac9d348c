import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { CLI, imago, serving } from "../../../support/cli.js";
import { lacks } from "../../../support/needs.js";
import { initdb } from "../../../support/postgres.js";
import { sitemap, stylesheet, temporaryFolder } from "../../../support/site.js";
import { fill } from "../contract-support.js";
import { eventually, person } from "../following.js";
import { AS_TEXT, match, parameter } from "../pages/fixture.js";
import { sharedPostgres } from "./database.js";

const DECLARATION = `<?xml version="1.0" encoding="UTF-8"?>\n`;
const TOKEN = "a-token-for-tests";
/** Makes a process kill itself halfway through the COPY of its third batch. */
const KILLER = `
  import { PostgresDraft } from "${new URL("../../../../dist/features/records/postgres/draft.js", import.meta.url).href}";
  const { append } = PostgresDraft.prototype;
  let batches = 0;
  PostgresDraft.prototype.append = function (batch) {
    const get = () => process.kill(process.pid, "SIGKILL");
    if (++batches === 3) Object.defineProperty(batch.rows[batch.rows.length >> 1], "fields", { get });
    return append.call(this, batch);
  };`;

const PAGES = {
  "sitemap.xmap": sitemap(
    match("people/*", `<map:generate src="records:/people/{1}"/>${AS_TEXT}`) +
      match(
        "search/*",
        `<map:generate type="search" src="records:/people">${parameter("query", "{1}")}</map:generate>
         <map:transform src="hits.xsl"/>${AS_TEXT}`,
      ) +
      match("optional", `<map:generate src="people.xml"/><map:transform src="optional.xsl"/>${AS_TEXT}`),
  ),
  "hits.xsl": stylesheet('<xsl:template match="/">found <xsl:value-of select="count(//hit)"/></xsl:template>'),
  "optional.xsl": stylesheet(
    `<xsl:template match="/"><xsl:value-of select="count(document('records:/people/al'))"/></xsl:template>`,
  ),
  "people.xml": `<people>${person("al", "Al Smit")}${person("bo", "Bo Smit")}</people>`,
  "audit.mjs": "export default { change: ({ kind, id }) => console.error('heard', kind, id ?? '') };",
};

describe.skipIf(lacks("PostgreSQL", initdb))("a site whose records are in PostgreSQL", { timeout: 240_000 }, () => {
  const { place, query, server } = sharedPostgres();

  it("resumes an import after kill -9, and is searched, updated and exported by the commands", async () => {
    const xml = `<people>${Array.from({ length: 16_000 }, (_, index) => person(index, `Zoë n${index}`)).join("\n")}</people>\n`;
    const rename = stylesheet(`<xsl:template match="p">${person("{@id}", "Eva")}</xsl:template>`);
    const { files, open } = place();
    const folder = temporaryFolder({ ...files, "dump.xml": xml, "killer.mjs": KILLER, "rename.xsl": rename });
    const records = (...args: string[]) => imago("records", ...args, "--site", folder);
    const command = ["import", join(folder, "dump.xml"), "--collection", "c", "--record", "/*/p", "--id", "@id"];
    const store = open();
    const old = await fill(store, "c", [{}]);

    const killed = ["--import", join(folder, "killer.mjs"), CLI, "records", ...command, "--site", folder];
    const child = spawn(process.execPath, killed, { stdio: "ignore" });
    onTestFinished(() => void child.kill("SIGKILL"));
    expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
    expect(await store.list()).toEqual([old]);

    const { stdout, stderr } = records(...command);
    expect(stderr).toContain("Resuming after 10,000 records");
    expect(stdout).toContain("16,000 records");
    expect(JSON.parse(records("search", "c", 'name:"zoe n1000"*', "--json").stdout).total).toBe(11);
    const updated = records("update", "c", "--query", "n12345", "--stylesheet", join(folder, "rename.xsl"));
    expect(updated.stdout).toContain("Updated 1 record");
    expect(records("export", "c").stdout).toBe(DECLARATION + xml.replace("Zoë n12345", "Eva"));
    expect(existsSync(join(folder, ".imago/records"))).toBe(false);
  });

  it("is the same on two servers, in pages, the API, listeners and a mirror, before and after an outage", async () => {
    vi.stubEnv("IMAGO_TOKEN", TOKEN);
    onTestFinished(() => void vi.unstubAllEnvs());
    const inside = '<listener src="audit.mjs"/><mirror collection="people" data-source="shared" table="people"/>';
    const { files } = place({ inside });
    const folders = [0, 1].map(() => temporaryFolder({ ...files, ...PAGES }));
    const servers = await Promise.all(folders.map((folder) => serving(folder, "--workers", "1")));
    const [one, two] = servers;
    const api = (on: typeof one, method: string, path: string, body?: string) => {
      const headers = { authorization: `Bearer ${TOKEN}`, "content-type": "application/xml" };
      return on.get(`/_imago/api/records${path}`, { method, headers }, body);
    };
    const visit = async (path: string) => {
      const { headers, text } = await two.get(path);
      return `${/hit|miss|stale/.exec(headers["cache-status"])?.[0]}: ${text}`;
    };
    const heard = ({ log }: typeof one) => log.filter((line) => line.startsWith("heard")).map((line) => line.trim());
    const allFollow = (changes: string[], name: string) =>
      eventually(async () => {
        expect(servers.map(heard)).toEqual([changes, changes]);
        expect(await query("SELECT id, imago_copy, name FROM people ORDER BY id")).toEqual([
          { id: "al", imago_copy: 1, name },
          { id: "bo", imago_copy: 1, name: "Bo Smit" },
        ]);
      });

    expect((await two.get("/people/al")).status).toBe(404);
    const layout = ["--collection", "people", "--record", "/*/p", "--id", "@id"];
    imago("records", "import", join(folders[0], "people.xml"), ...layout, "--site", folders[0]);
    await allFollow(["heard import"], "Al Smit");
    for (const path of ["/people/al", "/people/bo", "/search/smit"]) await visit(path);
    expect([await visit("/people/al"), await visit("/search/smit")]).toEqual(["hit: Al Smit", "hit: found 2"]);
    await api(one, "PUT", "/people/records/al", person("al", "Al Rao"));
    expect([await visit("/people/al"), await visit("/search/smit"), await visit("/people/bo")]).toEqual([
      "stale: Al Rao",
      "stale: found 1",
      "hit: Bo Smit",
    ]);
    await allFollow(["heard import", "heard update al"], "Al Rao");
    expect(servers.flatMap(({ log }) => log).join()).not.toContain("held up");

    await server().whileDown(async () => {
      const pages = ["/people/al", "/people/none", "/search/smit", "/optional"].map((path) => two.get(path));
      for (const { status, text } of await Promise.all([...pages, api(one, "GET", "/people/records/al")])) {
        expect(status).toBe(503);
        expect(text).not.toContain(server().password);
      }
      await eventually(() => expect(two.log.join()).toContain("listening for changes to records is held up"));
    });
    await api(two, "PUT", "/people/records/al", person("al", "Al Back"));
    expect((await one.get("/people/al")).text).toBe("Al Back");
    await allFollow(["heard import", "heard update al", "heard update al"], "Al Back");
    expect(servers.flatMap(({ log }) => log).join()).not.toContain(server().password);

    const { key } = JSON.parse((await api(one, "POST", "?record=/*/p&id=@id&expires=600", PAGES["people.xml"])).text);
    expect(JSON.parse((await api(two, "GET", `/${key}/search?q=bo`)).text).hits).toMatchObject([{ id: "bo" }]);
    expect((await api(two, "GET", `/${key}/export`)).text.trim()).toBe(DECLARATION + PAGES["people.xml"]);
    expect([(await api(two, "DELETE", `/${key}`)).status, (await api(one, "GET", `/${key}`)).status]).toEqual([
      204, 404,
    ]);
  });
});
