import type { CollectionFile } from "./collection-file.js";

const MOST_FILES = 32;
const IDLE_MS = 2000;

/** Readers between two uses. None stays for long, since an open file keeps its space after it is dropped. */
export class IdleFiles {
  /** The last to be used is last. */
  readonly #idle: { readonly file: CollectionFile; readonly since: number }[] = [];
  #timer: NodeJS.Timeout | undefined;

  take(generation: string): CollectionFile | undefined {
    const index = this.#idle.findLastIndex(({ file }) => file.entry.generation === generation);
    return index < 0 ? undefined : this.#idle.splice(index, 1)[0].file;
  }

  put(file: CollectionFile): void {
    this.#idle.push({ file, since: performance.now() });
    if (this.#idle.length > MOST_FILES) this.#closeOldest();
    this.#timer ??= setInterval(() => this.#closeUnusedSince(performance.now() - IDLE_MS), IDLE_MS).unref();
  }

  closeAll(): void {
    this.#closeUnusedSince(Infinity);
  }

  #closeUnusedSince(time: number): void {
    while (this.#idle.length > 0 && this.#idle[0].since < time) this.#closeOldest();
    if (this.#idle.length > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #closeOldest(): void {
    this.#idle.shift()?.file.connection.close();
  }
}
