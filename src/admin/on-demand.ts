import { ImagoError } from "../base/errors.js";

/** Opens a thing when it is first asked for. After a failure, the next to ask tries again. */
export class OnDemand<Thing extends { close(): Promise<void> }> {
  readonly #open: () => Promise<Thing>;
  #thing: Promise<Thing> | undefined;
  #closed = false;

  constructor(open: () => Promise<Thing>) {
    this.#open = open;
  }

  async get(): Promise<Thing> {
    if (this.#closed) throw new ImagoError("IMAGO_BUSY", "The server is stopping. Try again later.");
    this.#thing ??= this.#open().catch((error) => {
      this.#thing = undefined;
      throw error;
    });
    return this.#thing;
  }

  async close(): Promise<void> {
    this.#closed = true;
    const thing = await this.#thing?.catch(() => undefined);
    await thing?.close();
  }
}
