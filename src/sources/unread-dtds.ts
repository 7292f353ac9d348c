import { LRUCache } from "lru-cache";
import type { Log } from "../base/log.js";
import type { Dependencies } from "./dependencies.js";

const MOST_REMEMBERED = 1000;

/** Logs each DTD that was left unread once, however many documents name it and however many threads read them. */
export class UnreadDtdLog {
  readonly #logged = new LRUCache<string, true>({ max: MOST_REMEMBERED });
  readonly #log: Log;

  constructor(log: Log) {
    this.#log = log;
  }

  tell({ unreadDtds }: Dependencies): void {
    if (!unreadDtds) return;
    for (const [uri, { namedIn, message }] of unreadDtds) {
      if (this.#logged.get(uri)) continue;
      this.#logged.set(uri, true);
      this.#log.warn(`${namedIn} IMAGO_UNREAD_DTD ${message}`);
    }
  }
}
