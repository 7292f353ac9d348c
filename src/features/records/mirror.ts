import type { MirrorSettings } from "./settings.js";
import type { Log } from "../../base/log.js";
import { ConnectionPool } from "../../components/sql/pool.js";
import { batchAfter } from "./mirror-batches.js";
import { type MirrorBatch, MirrorTable, type Progress } from "./mirror-table.js";
import type { SiteRecords } from "./open.js";

/** Keeps a table equal to a collection. It remembers nothing that matters: its progress is stored with the rows. */
export class Mirror {
  readonly #store: SiteRecords;
  readonly #settings: MirrorSettings;
  readonly #log: Log;
  /** What the last transaction left. */
  #known: { readonly progress: Progress | undefined } | undefined;

  constructor(store: SiteRecords, settings: MirrorSettings, log: Log) {
    this.#store = store;
    this.#settings = settings;
    this.#log = log;
  }

  /** Does one transaction, or gives false if none is due. */
  async step(): Promise<boolean> {
    const { collection, source, table } = this.#settings;
    // Read before the transaction, which leaves the database to its other writers meanwhile.
    const batch = this.#known && (await batchAfter(this.#store, collection, this.#known.progress));
    if (this.#known && !batch) return false;
    const identity = await this.#store.identity();
    if (identity === undefined) return false;
    const owner = `${identity}/${collection}`;
    const pool = await ConnectionPool.of(source, this.#log);
    const connection = await pool.acquire();
    try {
      this.#known = { progress: await this.#advance(new MirrorTable(connection, table, owner), batch) };
      return true;
    } finally {
      await pool.release(connection);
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
