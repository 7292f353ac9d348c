import { hash } from "node:crypto";
import { type ImagoError, isNotFound } from "../../base/errors.js";
import { type Dependencies, MISSING, type Version } from "../../sources/dependencies.js";
import { isRecordUri, parseRecordUri, type RecordAddress } from "./pages/uri.js";
import { isCollectionName, noCollection, noRecord } from "./faults.js";
import type { CollectionInfo, RecordStore } from "./store.js";

/** What a `records:` URI names at one moment. */
export interface Found {
  readonly version: Version;
  /** Only a record has any. */
  readonly xml?: string;
  readonly miss?: ImagoError;
}

export async function lookUp(store: RecordStore, { collection, id }: RecordAddress): Promise<Found> {
  if (id === undefined) return lookUpCollection(store, collection);
  if (!isCollectionName(collection)) return missingCollection(collection);
  const { standAlone } = await import("./record.js");
  try {
    return await store.read(collection, async (view) => {
      const edition = editionOf(view.info);
      const row = await view.byId(id);
      if (!row) return { version: { digest: MISSING, edition }, miss: noRecord(collection, id) };
      const [{ xml }] = await standAlone(view, [row]);
      return { version: { digest: digestOf(xml), edition }, xml };
    });
  } catch (error) {
    if (isNotFound(error)) return missingCollection(collection);
    throw error;
  }
}

/**
 * Whether all that was read is unchanged. A record is read again only if its collection has changed since it was last
 * found unchanged, which `records` is brought up to date with. What cannot be read counts as changed.
 */
export async function recordsUnchanged(store: RecordStore, records: Dependencies["versions"]): Promise<boolean> {
  const editions = new Map<string, string>();
  try {
    for (const [uri, known] of records) {
      if (!isRecordUri(uri)) continue;
      const address = parseRecordUri(uri);
      const { collection } = address;
      const edition = editions.get(collection) ?? (await lookUpCollection(store, collection)).version.edition;
      editions.set(collection, edition);
      if (edition === known.edition) continue;
      const { version } = await lookUp(store, address);
      if (version.digest !== known.digest) return false;
      records.set(uri, version);
    }
    return true;
  } catch {
    // Making the page again reports the cause.
    return false;
  }
}

async function lookUpCollection(store: RecordStore, name: string): Promise<Found> {
  if (name === "") {
    const edition = digestOf((await store.list()).map(editionOf).join());
    return { version: { digest: edition, edition } };
  }
  const info = isCollectionName(name) ? await store.info(name) : undefined;
  if (!info) return missingCollection(name);
  const edition = editionOf(info);
  return { version: { digest: edition, edition } };
}

function missingCollection(name: string): Found {
  return { version: { digest: MISSING, edition: MISSING }, miss: noCollection(name) };
}

/** With the time, as two servers may have started from copies of one store, and made different changes since. */
function editionOf({ generation, sequence, modified }: CollectionInfo): string {
  return `${generation} ${sequence} ${modified}`;
}

function digestOf(text: string): string {
  return hash("sha256", text, "base64url");
}
