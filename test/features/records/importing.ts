import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { ParseOption, XmlDocument } from "libxml2-wasm";
import { exportRecords } from "../../../dist/features/records/export.js";
import { layoutOf } from "../../../dist/features/records/fields.js";
import { importRecords } from "../../../dist/features/records/import.js";
import { openRecords } from "../../../dist/features/records/open.js";
import { navigate, standAlone } from "../../../dist/features/records/record.js";
import { whenDone } from "../../support/lifetime.js";
import { type Files, temporaryFolder } from "../../support/site.js";

/** Canonical XML with comments, by a parser that is not ours. */
export function canonical(xml: string): string {
  const document = XmlDocument.fromString(xml, { option: ParseOption.XML_PARSE_NOENT | ParseOption.XML_PARSE_DTDATTR });
  try {
    return document.canonicalizeToString({ withComments: true });
  } finally {
    document.dispose();
  }
}

/** A store with one collection, beside some files. */
export function collection(files: Files = {}) {
  const folder = temporaryFolder(files);
  const store = openRecords({ stateFolder: join(folder, ".imago") });
  whenDone(() => store.close());
  const run = (input, flags, options = {}) =>
    importRecords(store, { name: "c", layout: layoutOf({ record: "/*/*", ...flags }), input, ...options });
  return {
    folder,
    store,
    run,
    importFile: (name: string, flags = {}, options = {}) => run(join(folder, name), flags, options),
    importStream: (xml: string | Uint8Array, flags = {}) => run(Readable.from([Buffer.from(xml)]), flags),
    records: () => store.read("c", async (view) => standAlone(view, await view.slice(1, view.info.length))),
    navigate: (which) => store.read("c", (view) => navigate(view, which)),
    exported: async () => {
      const out = new PassThrough();
      const [xml] = await Promise.all([text(out), exportRecords(store, "c", out).finally(() => out.end())]);
      return xml;
    },
  };
}

/** Numbered records, one on each line from the second. */
export function items(count: number, first = 1): string {
  return Array.from({ length: count }, (_, index) => `\n<item id="i${first + index}">é ${first + index}</item>`).join(
    "",
  );
}
