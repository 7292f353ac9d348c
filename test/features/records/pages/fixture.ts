import { join } from "node:path";
import { Readable } from "node:stream";
import { escapeAttribute } from "entities";
import { onTestFinished } from "vitest";
import { importRecords } from "../../../../dist/features/records/import.js";
import { openRecords } from "../../../../dist/features/records/open.js";
import { replaceRecord } from "../../../../dist/features/records/record.js";
import { type Files, sitemap, testSite } from "../../../support/site.js";

export const XI = 'xmlns:xi="http://www.w3.org/2001/XInclude"';
export const AS_TEXT = '<map:serialize type="text"/>';
export const AS_XML = '<map:serialize type="xml"/>';

export const match = (pattern: string, steps: string) => `<map:match pattern="${pattern}">${steps}</map:match>`;
export const parameter = (name: string, value: string) => `<map:parameter name="${name}" value="${value}"/>`;
const person = (id: string, name: string) => `<person id="${escapeAttribute(id)}"><name>${name}</name></person>`;
export const people = (names: Record<string, string>) =>
  `<people>${Object.entries(names)
    .map(([id, name]) => person(id, name))
    .join("")}</people>`;

export const PEOPLE = { al: "Al Smit", bo: "Bo Jansen", cy: "Cy Malhotra" };

/** Changes a site's records through a store of its own, of which the site knows nothing. */
export function keeperOf(folder: string) {
  const store = openRecords({ stateFolder: join(folder, ".imago") });
  onTestFinished(() => store.close());
  return {
    load: (name: string, xml: string, { record = "/*/*", expires = undefined as number | undefined } = {}) =>
      importRecords(store, { name, layout: { record, id: "@id" }, input: Readable.from([Buffer.from(xml)]), expires }),
    rename: (id: string, name: string) =>
      store.edit("people", async (edit) => replaceRecord(edit, await edit.byId(id), person(id, name))),
    drop: (name: string) => store.drop(name),
  };
}

/** A site with these matches, and the collection "people". */
export async function peopleSite(matches: string, files: Files = {}, options = {}) {
  const site = await testSite({ "sitemap.xmap": sitemap(matches), ...files }, options);
  const keeper = keeperOf(site.folder);
  await keeper.load("people", people(PEOPLE));
  return {
    ...site,
    ...keeper,
    /** As "hit: text". */
    visit: async (url: string) => {
      const { status, headers, text } = await site.get(url);
      return status === 200 ? `${/hit|miss|stale|bypass/.exec(headers["cache-status"])?.[0]}: ${text}` : String(status);
    },
  };
}
