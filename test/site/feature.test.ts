import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it, onTestFinished, vi } from "vitest";
import { Publishing } from "../../dist/admin/publishing.js";
import { createAdminServer } from "../../dist/admin/server.js";
import { openSite } from "../../dist/site/open.js";
import { sitemap, stylesheet, temporaryFolder } from "../support/site.js";

const TOKEN = "a-token-that-is-long-enough";

/** Answers the URLs under its option from memory, has a generator, and counts up through a route. */
const FEATURE = `let count = 0;
  const version = () => ({ digest: String(count), edition: String(count) });
  const scheme = {
    names: [],
    owns: (uri, { features }) => uri.startsWith(features.counter),
    locate: (uri) => ({ shown: uri, asked: uri }),
    start: () => ({
      async serve({ uri }, dependencies) {
        dependencies.versions.set(uri, version());
        return { body: Buffer.from("<count>" + count + "</count>"), contentType: "text/xml" };
      },
      unchanged: async ({ versions }) => [...versions.values()].every(({ digest }) => digest === version().digest),
      close: async () => {},
    }),
  };
  const generator = { name: "counter", javaClasses: [], generate: (step, context) => context.open(context.site.features.counter).tree() };
  export default {
    name: "counter",
    schemes: [scheme],
    components: { generator: [generator] },
    configure: (options) => options.counter,
    routes: (scope) => scope.post("/counter", async () => String(++count)),
  };`;

const THREAD = `import { startRenderThread } from "${new URL("../../dist/site/render-thread.js", import.meta.url).href}";
  import feature from "./feature.mjs";
  await startRenderThread([feature]);`;

it("runs a feature's scheme, component and route, of which the core knows nothing", async () => {
  const counter = "http://127.0.0.1/counter";
  const code = temporaryFolder({ "feature.mjs": FEATURE, "thread.mjs": THREAD });
  const folder = temporaryFolder({
    "sitemap.xmap": sitemap(
      '<map:generate type="counter"/><map:transform src="page.xsl"/><map:serialize type="text"/>',
      '<map:generators><map:generator name="counter" src="imago:counter"/></map:generators>',
    ),
    "page.xsl": stylesheet(
      `<xsl:template match="/"><xsl:value-of select="concat(., ' ', document('${counter}?again'))"/></xsl:template>`,
    ),
  });
  const list = [(await import(join(code, "feature.mjs"))).default];
  const features = { list, threadEntry: pathToFileURL(join(code, "thread.mjs")) };
  const options = { folder, features, counter, logLevel: "error" };
  const site = await openSite(options);
  onTestFinished(() => site.close());
  vi.stubEnv("IMAGO_TOKEN", TOKEN);
  const { server } = await createAdminServer(site, new Publishing(site, options), {});
  vi.unstubAllEnvs();
  onTestFinished(() => server.close());
  const page = async () => {
    const response = await site.request({ url: "/" });
    return [String(await response.bytes()), response.headers["cache-status"]];
  };
  const countUp = async (headers = {}) =>
    (await server.inject({ method: "POST", url: "/_imago/counter", headers })).statusCode;

  expect((await page())[0]).toBe("0 0");
  expect(await countUp()).toBe(401);
  expect(await page()).toEqual(["0 0", "imago; hit"]);
  expect(await countUp({ authorization: `Bearer ${TOKEN}` })).toBe(200);
  expect((await page())[0]).toBe("1 1");
});
