import { ImagoError } from "../../../base/errors.js";
import type { SiteSettings } from "../../../config/settings.js";
import { type Dependencies, markFailed } from "../../../sources/dependencies.js";
import type { PipelineCall } from "../../../sources/pipeline-source.js";
import { type Scheme, type Supplier, type Suppliers, supplierOf } from "../../../sources/scheme.js";
import type { Body } from "../../../sources/source.js";
import { notifySiteRead } from "../events.js";
import { openRecords } from "../open.js";
import type { RecordStore } from "../store.js";
import { lookUp, recordsUnchanged } from "../versions.js";
import { escapeForRecordUri, isRecordUri, parseRecordUri, recordUri } from "./uri.js";

/** Only a record has content, but asking whether a collection exists makes the result depend on all of it. */
export const recordScheme: Scheme<Supplier & { readonly store: RecordStore }> = {
  names: ["records:"],
  owns: isRecordUri,
  notFolder: (uri) => `${uri} is not a folder. The records generator lists records.`,
  escape: escapeForRecordUri,

  locate(uri) {
    const shown = recordUri(parseRecordUri(uri));
    return { shown, asked: shown };
  },

  start({ settings }) {
    const store = openRecords(settings);
    return {
      store,
      serve: (call, dependencies) => serve(store, settings, call, dependencies),
      unchanged: ({ versions }) => recordsUnchanged(store, versions ?? new Map()),
      close: () => store.close(),
    };
  },
};

/** The main thread's store. */
export function storeOf({ suppliers }: { readonly suppliers: Suppliers }): RecordStore {
  return supplierOf(suppliers, recordScheme).store;
}

async function serve(
  store: RecordStore,
  site: SiteSettings,
  { uri, wants }: PipelineCall,
  dependencies: Dependencies,
): Promise<Body> {
  const address = parseRecordUri(uri);
  const { version, xml, miss } = await lookUp(store, address).catch((thrown) => {
    // A caller may go on without the record, and nothing would tell when it can be had again.
    markFailed(dependencies, `${uri} cannot be read`);
    throw thrown;
  });
  dependencies.versions.set(uri, version);
  if (miss) throw miss;
  if (wants === "nothing") return { body: new Uint8Array(), contentType: "" };
  if (address.id === undefined || xml === undefined) {
    throw new ImagoError("IMAGO_NOT_FOUND", `${uri} names no record. Add an id, or use the records generator.`);
  }
  notifySiteRead(site, address.collection, address.id);
  return { body: new TextEncoder().encode(xml), contentType: "text/xml; charset=UTF-8" };
}
