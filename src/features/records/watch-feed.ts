import { ImagoError } from "../../base/errors.js";
import type { RecordChange } from "./events.js";
import type { CollectionInfo, RecordStore, View } from "./store.js";

/** How many changes or records are handled at a time. */
export const BATCH = 1000;

type Told = Pick<CollectionInfo, "generation" | "sequence">;

/** Gives undefined if the collection has gone since it was seen. */
export async function readIfPresent<Result>(
  store: RecordStore,
  name: string,
  work: (view: View) => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await store.read(name, work);
  } catch (thrown) {
    if (thrown instanceof ImagoError && thrown.code === "IMAGO_NOT_FOUND") return undefined;
    throw thrown;
  }
}

/** Tells the changes to all of a store's collections, from its first step on. */
export class ChangeFeed {
  readonly #store: RecordStore;
  readonly #tell: (changes: RecordChange[]) => Promise<unknown>;
  #told: Map<string, Told> | undefined;

  constructor(store: RecordStore, tell: (changes: RecordChange[]) => Promise<unknown>) {
    this.#store = store;
    this.#tell = tell;
  }

  /** Tells up to a batch for each collection, and gives false if no record has changed. */
  async step(): Promise<boolean> {
    const present = new Map((await this.#store.list()).map((info) => [info.name, info]));
    this.#told ??= new Map(present);
    const told = this.#told;
    for (const collection of told.keys()) {
      if (present.has(collection)) continue;
      told.delete(collection);
      await this.#tell([{ kind: "drop", collection }]);
    }
    let hasMore = false;
    for (const [collection, { generation, sequence }] of present) {
      let last = told.get(collection);
      // The sequence goes back when a backup is restored.
      if (last?.generation !== generation || last.sequence > sequence) {
        last = { generation, sequence: 0 };
        told.set(collection, last);
        await this.#tell([{ kind: "import", collection }]);
      }
      if (last.sequence === sequence) continue;
      told.set(collection, await this.#tellUpdates(collection, last));
      hasMore = true;
    }
    return hasMore;
  }

  async #tellUpdates(collection: string, { generation, sequence }: Told): Promise<Told> {
    const read = async (view: View) => (view.info.generation === generation ? view.changesAfter(sequence, BATCH) : []);
    const changes = (await readIfPresent(this.#store, collection, read)) ?? [];
    await this.#tell(changes.map(({ id }) => ({ kind: "update", collection, id })));
    return { generation, sequence: changes.at(-1)?.sequence ?? sequence };
  }
}
