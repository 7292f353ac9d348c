import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { sitemap, testSite } from "../support/site.js";

const XML = `<map:serialize type="xml"/>`;
const body = ({ text }) => text.replace(/^<\?xml.*?\?>\s*/, "");

function declared(kind, src = "./components/thing.js", more = "") {
  return `<map:${kind}s><map:${kind} name="thing" src="${src}" ${more}/></map:${kind}s>`;
}

function generatorSite(code, files = {}, src?) {
  return testSite({
    "sitemap.xmap": sitemap(`<map:generate type="thing" src="a.txt"/>${XML}`, declared("generator", src)),
    ...(code && { "components/thing.js": code }),
    ...files,
  });
}

describe("a site's own components", () => {
  it("generate, transform, serialize and read, with and without an import of imago", async () => {
    const { get } = await testSite({
      "sitemap.xmap": sitemap(
        `<map:match pattern="read"><map:read type="thing" src="a.txt" mime-type="text/x-own"/></map:match>
        <map:generate type="thing"><map:parameter name="who" value="{request-param:who}"/></map:generate>
        <map:transform type="thing"/>
        <map:match pattern="json"><map:serialize type="thing"/></map:match>${XML}`,
        ["generator", "transformer", "serializer", "reader"].map((kind) => declared(kind, `./${kind}.mjs`)).join(""),
      ),
      "package.json": `{ "type": "commonjs" }`,
      "a.txt": "\uFEFFcafé",
      "generator.mjs": `import { defineGenerator, parseXml } from "imago";
        export default defineGenerator({
          generate: ({ parameters }) => (out) =>
            out.element("page", { "xml:lang": "en", none: undefined }, () => {
              out.element("shout", {}, parameters.who);
              out.copy(parseXml('<n:b xmlns:n="urn:n" n:k="1">b<!--c--></n:b>'));
            }),
        });`,
      "transformer.mjs": `export default {
        transform: (input) => (out) => {
          const visit = (node) => node.name.local === "shout"
            ? out.element({ local: "h1", uri: "urn:h", prefix: "h" }, {}, node.text.toUpperCase())
            : out.copy(node, () => {
                if (node.name.local === "page") out.attribute("xml:lang", "fr");
                node.children().forEach(visit);
              });
          visit(input);
        },
      };`,
      "serializer.mjs": `export default {
        serialize: (input) => ({
          body: JSON.stringify(input.elements()[0].elements().map((each) => [each.name.uri, each.attribute("k", "urn:n")])),
          contentType: "application/json",
        }),
      };`,
      "reader.mjs": `export default {
        read: async ({ src }, context) => ({ body: (await context.open(src).text()) + "!", contentType: "text/plain" }),
      };`,
    });
    expect(body(await get("/?who=<a>"))).toBe(
      `<page xml:lang="fr"><h:h1 xmlns:h="urn:h">&lt;A&gt;</h:h1><n:b xmlns:n="urn:n" n:k="1">b<!--c--></n:b></page>`,
    );
    expect(JSON.parse((await get("/json")).text)).toEqual([
      ["urn:h", null],
      ["urn:n", "1"],
    ]);
    expect(await get("/read")).toMatchObject({
      text: "café!",
      headers: { "content-type": "text/x-own; charset=UTF-8" },
    });
  });

  it("match, select, act and give values, relative to the mounted sitemap that declares them", async () => {
    const { get } = await testSite({
      "sitemap.xmap": sitemap(`<map:mount src="sub/" uri-prefix=""/>`),
      "sub/sitemap.xmap": sitemap(
        `<map:match type="thing" pattern="n"><map:act type="thing" src="{number}"><map:select type="thing">
          <map:when test="b"><map:redirect-to uri="/{double}/{thing:x}"/></map:when>
          <map:otherwise><map:redirect-to uri="/otherwise"/></map:otherwise>
        </map:select></map:act></map:match>`,
        ["matcher", "action", "selector", "input-module"].map((kind) => declared(kind, "all.js", 'end="z"')).join(""),
      ),
      "sub/all.js": `export default {
        match: (pattern, _step, { request }) => request.parameter(pattern) && { number: request.parameter(pattern) },
        act: async ({ src }) => (src > 0 ? { double: 2 * src } : undefined),
        select: (test, _step, { request }) => request.header("x-choice") === test,
        value: (attribute, { configuration }) => attribute + configuration.attributes.end,
      };`,
    });
    expect((await get("/?n=21", { headers: { "x-choice": "b" } })).headers.location).toBe("/42/xz");
    expect((await get("/?n=21")).headers.location).toBe("/otherwise");
    expect([(await get("/?n=0")).status, (await get("/")).status]).toEqual([404, 404]);
  });

  it("apply an edit of the module, of what it imports or of what it read from the next request", async () => {
    const code = (name) => `import { word } from "./word.js";
      export default {
        cacheable: true,
        async generate({ src }, context) {
          const text = await context.open(src).text();
          return (out) => out.element("${name}", {}, word + text);
        },
      };`;
    const { get, write, folder } = await generatorSite(code("a"), {
      "components/word.js": `export { word } from "../deep.js";`,
      "deep.js": `export const word = "x";`,
      "a.txt": "1",
    });
    expect(body(await get("/"))).toBe("<a>x1</a>");
    expect((await get("/")).headers["cache-status"]).toBe("imago; hit");
    write({ "components/thing.js": code("b") });
    expect(body(await get("/"))).toBe("<b>x1</b>");
    write({ "deep.js": `export const word = "y";` });
    expect(body(await get("/"))).toBe("<b>y1</b>");
    write({ "a.txt": "2" });
    expect(body(await get("/"))).toBe("<b>y2</b>");
    rmSync(join(folder, "deep.js"));
    expect((await get("/")).status).toBe(500);
    write({ "deep.js": `export const word = "z";` });
    expect(body(await get("/"))).toBe("<b>z2</b>");
  });

  it("run on every request unless they say that they are cacheable, and reuse their pooled instance", async () => {
    const code = `export default {
      create: ({ attributes }) => ({ name: attributes.name, uses: 0 }),
      generate: (_step, _context, own) => (out) => out.element(own.name, {}, ++own.uses),
    };`;
    const { get } = await testSite(
      {
        "sitemap.xmap": sitemap(`<map:generate type="thing"/>${XML}`, declared("generator", "a.js", 'pool-max="1"')),
        "a.js": code,
      },
      { workers: 1 },
    );
    expect([body(await get("/")), body(await get("/"))]).toEqual(["<thing>1</thing>", "<thing>2</thing>"]);
  });

  it.each([
    ["missing", undefined, /thing\.js does not exist/],
    ["ill-written", "export default {\n  generate( {}", /thing\.js:2:15 Unexpected token/],
    ["failing", "\nthrow new Error('no key');", /thing\.js:2:7 no key/],
    ["short of a package", `import "absent-package";`, /Cannot find package 'absent-package'/],
    ["of another kind", "export default { transform() {} };", /no function generate\(\).*transformer/],
    ["without a default export", "export function generate() {}", /Write: export default/],
    ["importing a private file", `import "../.secret.js";`, /is private/],
  ])("are refused at their declaration when %s", async (_how, code, reason) => {
    const { get, log } = await generatorSite(code, { ".secret.js": "" });
    expect((await get("/")).status).toBe(500);
    expect(log.at(-1)).toMatch(/sitemap\.xmap:2:\d+ IMAGO_COMPONENT the generator \S+ cannot be loaded/);
    expect(log.at(-1)).toMatch(reason);
  });

  it("cannot lie outside the site", async () => {
    const { get, log } = await generatorSite(undefined, {}, "../thing.js");
    expect((await get("/")).status).toBe(500);
    expect(log.at(-1)).toContain("lies outside the site");
  });

  it("fail with their own line, and with the status that they choose", async () => {
    const { get, log } = await generatorSite(`import { ComponentError } from "imago";
      const faults = {
        gone() { throw new ComponentError("no such product.", { status: 404 }); },
        bug: () => null.name,
        name: () => (out) => out.element("a><script"),
        late: () => (out) => out.element("a", {}, () => { out.text("t"); out.attribute("b", "c"); }),
        async: () => async (out) => out.element("a"),
        string: () => "<a/>",
      };
      export default { generate: (_step, { request }) => faults[request.path()]() };`);
    const failure = async (path) => `${(await get(path)).status} ${log.at(-1)}`;
    expect(await failure("/gone")).toMatch(/^404 .*thing\.js:3:\d+ IMAGO_NOT_FOUND no such product/);
    expect(await failure("/bug")).toMatch(/^500 .*thing\.js:4:\d+ IMAGO_COMPONENT Cannot read.*\n.*map:generate/);
    expect(await failure("/name")).toMatch(/^500 .*thing\.js:5:.*is no XML name/);
    expect(await failure("/late")).toMatch(/^500 .*must come before/);
    expect(await failure("/async")).toMatch(/^500 .*cannot be async/);
    expect(await failure("/string")).toMatch(/^500 .*must give a node/);
  });
});
