import { join } from "node:path";
import type { SiteSettings } from "../config/settings.js";
import type { RecordStore } from "./store.js";

const kept = new Map<string, RecordStore>();

/** A site's records. The engine is loaded on first use, and nothing is created until a draft is made. */
export function openRecords(settings: Pick<SiteSettings, "stateFolder">): RecordStore {
  let loading: Promise<RecordStore> | undefined;
  const engine = () => (loading ??= loadEngine(settings.stateFolder));
  return {
    list: async () => (await engine()).list(),
    info: async (name) => (await engine()).info(name),
    read: async (name, work) => (await engine()).read(name, work),
    edit: async (name, work) => (await engine()).edit(name, work),
    draft: async (name, options) => (await engine()).draft(name, options),
    drop: async (name) => (await engine()).drop(name),
    sweep: async () => (await engine()).sweep(),
    close: async () => (await loading)?.close(),
  };
}

/** The same, kept for the life of a render thread. It is not to be closed. */
export function recordsOf(settings: Pick<SiteSettings, "stateFolder">): RecordStore {
  const store = kept.get(settings.stateFolder) ?? openRecords(settings);
  kept.set(settings.stateFolder, store);
  return store;
}

async function loadEngine(stateFolder: string): Promise<RecordStore> {
  const { SqliteStore } = await import("./sqlite/sqlite-store.js");
  return new SqliteStore(join(stateFolder, "records"));
}
