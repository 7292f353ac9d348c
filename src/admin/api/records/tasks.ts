import { Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { exportRecords } from "../../../features/records/export.js";
import { importRecords } from "../../../features/records/import.js";
import { type StoredRecord, standAlone } from "../../../features/records/record.js";
import { type SearchResult, searchRecords } from "../../../features/records/search.js";
import type { CollectionInfo, Layout, RecordStore } from "../../../features/records/store.js";
import { updateMatches, updateRecord } from "../../../features/records/update.js";

/** What a task may ask of the main thread. The ticket tells whose upload, download or stylesheet is meant. */
export interface Requester {
  /** The next piece of an upload, or nothing at its end. */
  read(ticket: number): Promise<Uint8Array | undefined>;
  /** Resolves once the client can take more. */
  write(ticket: number, piece: Uint8Array): Promise<void>;
  transform(ticket: number, record: StoredRecord): Promise<Uint8Array | string>;
}

/** The work that a store thread does. */
export interface Tasks {
  import(ticket: number, name: string, layout: Layout, expires?: number): Promise<CollectionInfo>;
  export(ticket: number, name: string): Promise<void>;
  list(): Promise<CollectionInfo[]>;
  slice(name: string, position: number, count: number): Promise<{ length: number; records: StoredRecord[] }>;
  search(name: string, query: string, offset: number, size: number): Promise<SearchResult>;
  replace(name: string, id: string, xml: Uint8Array): Promise<StoredRecord>;
  update(ticket: number, name: string, query: string): Promise<number>;
  drop(name: string): Promise<boolean>;
  close(): Promise<void>;
}

export function tasksOn(store: RecordStore, requester: () => Requester): Tasks {
  async function* upload(ticket: number): AsyncIterable<Uint8Array> {
    for (let piece = await requester().read(ticket); piece; piece = await requester().read(ticket)) yield piece;
  }
  return {
    import: (ticket, name, layout, expires) => importRecords(store, { name, layout, expires, input: upload(ticket) }),
    async export(ticket, name) {
      const out = new Writable({
        write: (piece, _encoding, done) =>
          void requester()
            .write(ticket, piece)
            .then(() => done(), done),
      });
      await Promise.all([finished(out), exportRecords(store, name, out).then(() => out.end())]);
    },
    list: () => store.list(),
    slice: (name, position, count) =>
      store.read(name, async (view) => ({
        length: view.info.length,
        records: await standAlone(view, await view.slice(position, count)),
      })),
    search: (name, query, offset, size) => searchRecords(store, name, query, { offset, size }),
    replace: (name, id, xml) => updateRecord(store, name, id, xml),
    update: (ticket, name, query) =>
      updateMatches(store, name, query, (record) => requester().transform(ticket, record)),
    drop: (name) => store.drop(name),
    close: () => store.close(),
  };
}
