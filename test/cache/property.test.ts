import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { createSite } from "imago";
import { expect, it, onTestFinished } from "vitest";
import { sitemap, temporaryFolder, writeFiles } from "../support/site.js";
import {
  AS_TEXT,
  aggregate,
  cachingSite,
  colourStylesheet,
  generate,
  match,
  ROUTES,
  STATE,
  siteFiles,
  xconf,
} from "./fixture.js";

const sitemapWith = (first: string, second: string) =>
  sitemap(ROUTES + match("both", aggregate(first, second) + AS_TEXT) + match("chosen", generate(first) + AS_TEXT));

/** What each file may hold. It starts with the first; undefined deletes it. */
const VERSIONS = {
  "a.xml": [
    '<p><user/><colour/><include href="b.xml"/></p>',
    '<p><include href="cocoon:/cookie/b"/><list href="notes?select=*.xml"/></p>',
    '<!DOCTYPE p SYSTEM "a.dtd"><p>&word;<include href="cocoon:/chosen"/></p>',
    "<p>ill-formed",
  ],
  "b.xml": ['<!DOCTYPE p SYSTEM "a.dtd"><p>&word;<user/></p>', "<p>B<colour/></p>", "<p>b<user/></p>", undefined],
  "a.dtd": ['<!ENTITY word "one">', '<!ENTITY word "two">', '<!ENTITY word SYSTEM "word.txt">'],
  "word.txt": ["six", "ten", undefined],
  "notes/1.xml": ["<p>1</p>", "<p>I</p>", undefined],
  "notes/2.xml": ["<p>2</p>", undefined],
  "colour.xsl": [colourStylesheet("red"), colourStylesheet("tan")],
  "sitemap.xmap": [
    sitemapWith("cocoon:/asked/b", "cocoon:/page/a"),
    sitemapWith("cocoon:/cookie/b", "cocoon:/logged/a"),
    sitemapWith("notes/1.xml", "cocoon:/asked/a?user=cy"),
  ],
};
const PATHS = ["page/a", "asked/a", "cookie/a", "logged/a", "via/cookie/a", "plain/b", "both", "chosen", "file/b.xml"];

const edits = Object.entries(VERSIONS).flatMap(([path, versions]) => versions.map((content) => ({ path, content })));
const requests = fc
  .tuple(
    fc.constantFrom(...PATHS),
    fc.constantFrom("", "?user=ann", "?user=bob&unread=1"),
    fc.constantFrom({}, { cookie: "user=dee" }),
  )
  .map(([path, query, headers]) => ({ url: `/${path}${query}`, headers }));

/** The same few requests are repeated, all at once, after each edit: so each meets entries from before it. */
const histories = fc.record({
  asked: fc.array(requests, { minLength: 3, maxLength: 6 }),
  edited: fc.array(fc.constantFrom(...edits), { minLength: 4, maxLength: 8 }),
});

const NO_CACHES = xconf(`
  <event-pipeline class="org.apache.cocoon.components.pipeline.NonCachingEventPipeline"/>
  <stream-pipeline class="org.apache.cocoon.components.pipeline.NonCachingStreamPipeline"/>`);

async function answerOf(site, request) {
  const response = await site.request(request);
  const text = (await response.bytes()).toString();
  return { status: response.status, type: response.headers["content-type"], text };
}

it("answers as a site without a cache does, whatever is edited and requested", async () => {
  const start = Object.fromEntries(Object.entries(VERSIONS).map(([path, [first]]) => [path, first]));
  const cached = await cachingSite(start);
  const folder = temporaryFolder(siteFiles({ ...start, "cocoon.xconf": NO_CACHES }));
  const uncached = await createSite({ folder, state: STATE, logLevel: "silent", workers: 1 });
  onTestFinished(() => uncached.close());

  function apply({ path, content }) {
    for (const root of [cached.folder, folder]) {
      if (content === undefined) rmSync(join(root, path), { force: true });
      else writeFiles(root, { [path]: content });
    }
  }

  const property = fc.asyncProperty(histories, async ({ asked, edited }) => {
    for (const [path, content] of Object.entries(start)) apply({ path, content });
    for (const edit of edited) {
      apply(edit);
      const answersOf = (site) => Promise.all(asked.map((request) => answerOf(site, request)));
      expect(await answersOf(cached.site)).toEqual(await answersOf(uncached));
    }
  });
  await fc.assert(property, { seed: 2001, numRuns: 30, endOnFailure: true });

  const { hits, stale, prefixes } = cached.site.statistics().cache;
  expect(Math.min(hits, stale, prefixes)).toBeGreaterThan(10);
  expect(uncached.statistics().cache).toMatchObject({ hits: 0, prefixes: 0, entries: 0 });
});
