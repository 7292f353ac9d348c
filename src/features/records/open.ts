import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { SiteSettings } from "../../config/settings.js";
import { makeFolder, syncToDisk } from "../../base/durable.js";
import type { PostgresStore } from "./postgres/postgres-store.js";
import type { RecordStore } from "./store.js";
import { recordSettingsOf } from "./settings.js";

/** The part of a site's settings that says where its records are. */
export type StorePlace = Pick<SiteSettings, "stateFolder"> & Partial<Pick<SiteSettings, "features">>;

export interface SiteRecords extends RecordStore {
  /**
   * Tells apart servers that have different records, whose mirrors would overwrite each other's rows for ever.
   * A store in a database has none until something has been stored.
   */
  identity(): Promise<string | undefined>;
}

const kept = new Map<string, RecordStore>();

/** A site's records. The engine is loaded on first use, and nothing is created until a draft is made. */
export function openRecords(place: StorePlace): SiteRecords {
  let loading: Promise<RecordStore | PostgresStore> | undefined;
  const engine = () => (loading ??= loadEngine(place));
  return {
    list: async () => (await engine()).list(),
    info: async (name) => (await engine()).info(name),
    read: async (name, work) => (await engine()).read(name, work),
    edit: async (name, work) => (await engine()).edit(name, work),
    draft: async (name, options) => (await engine()).draft(name, options),
    drop: async (name) => (await engine()).drop(name),
    sweep: async () => (await engine()).sweep(),
    close: async () => (await loading)?.close(),
    async identity() {
      const store = await engine();
      return "identity" in store ? store.identity() : identityOf(place.stateFolder);
    },
  };
}

/** The same, kept for the life of a render thread. It is not to be closed. */
export function recordsOf(place: StorePlace): RecordStore {
  const store = kept.get(place.stateFolder) ?? openRecords(place);
  kept.set(place.stateFolder, store);
  return store;
}

async function loadEngine(place: StorePlace): Promise<RecordStore | PostgresStore> {
  const { database } = recordSettingsOf(place);
  if (database) {
    const { PostgresStore } = await import("./postgres/postgres-store.js");
    return new PostgresStore(database);
  }
  const { SqliteStore } = await import("./sqlite/sqlite-store.js");
  return new SqliteStore(join(place.stateFolder, "records"));
}

async function identityOf(stateFolder: string): Promise<string> {
  const file = join(stateFolder, "mirror-id");
  if (!statSync(file, { throwIfNoEntry: false })?.size) {
    makeFolder(stateFolder);
    // Two servers may start at once. Both append, and the first line counts.
    appendFileSync(file, `${randomUUID()}\n`, { flush: true });
    await syncToDisk(stateFolder);
  }
  return readFileSync(file, "utf8").split("\n")[0];
}
