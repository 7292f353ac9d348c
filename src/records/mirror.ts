import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { MirrorSettings } from "../config/settings.js";
import type { Log } from "../log.js";
import { ConnectionPool } from "../sql/pool.js";
import { batchAfter } from "./mirror-batches.js";
import { type MirrorBatch, MirrorTable, type Progress } from "./mirror-table.js";
import type { RecordStore } from "./store.js";

/** Keeps a table equal to a collection. It remembers nothing that matters: its progress is stored with the rows. */
export class Mirror {
  readonly #store: RecordStore;
  readonly #stateFolder: string;
  readonly #settings: MirrorSettings;
  readonly #log: Log;
  /** What the last transaction left. */
  #known: { readonly progress: Progress | undefined } | undefined;

  constructor(store: RecordStore, stateFolder: string, settings: MirrorSettings, log: Log) {
    this.#store = store;
    this.#stateFolder = stateFolder;
    this.#settings = settings;
    this.#log = log;
  }

  /** Does one transaction, or gives false if none is due. */
  async step(): Promise<boolean> {
    const { collection, source, table } = this.#settings;
    // Read before the transaction, which leaves the database to its other writers meanwhile.
    const batch = this.#known && (await batchAfter(this.#store, collection, this.#known.progress));
    if (this.#known && !batch) return false;
    const owner = `${identityOf(this.#stateFolder)}/${collection}`;
    const pool = await ConnectionPool.of(source, this.#log);
    const connection = await pool.acquire();
    try {
      this.#known = { progress: await this.#advance(new MirrorTable(connection, table, owner), batch) };
      return true;
    } finally {
      // Closing rolls back what a failure has left.
      await pool.release(connection, !connection.inTransaction && !connection.lost);
    }
  }

  async #advance(table: MirrorTable, batch: MirrorBatch | undefined): Promise<Progress | undefined> {
    const saved = await table.begin();
    // If another server has moved the table on, the batch may be older than its rows.
    const fits = batch && JSON.stringify(saved) === JSON.stringify(this.#known?.progress);
    if (fits) await table.write(batch);
    await table.commit();
    return fits ? batch.progress : saved;
  }
}

/** Tells apart servers that have different records, which would overwrite each other's rows for ever. */
function identityOf(stateFolder: string): string {
  const file = join(stateFolder, "mirror-id");
  if (!statSync(file, { throwIfNoEntry: false })?.size) {
    mkdirSync(stateFolder, { recursive: true });
    // Two servers may start at once. Both append, and the first line counts.
    appendFileSync(file, `${randomUUID()}\n`, { flush: true });
  }
  return readFileSync(file, "utf8").split("\n")[0];
}
