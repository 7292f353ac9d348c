import { hash } from "node:crypto";
import ipaddr from "ipaddr.js";
import { LRUCache } from "lru-cache";
import type { Log } from "../base/log.js";

/** How many wrong guesses a client may make at once. */
const ALLOWANCE = 10;
/** One of them is forgiven in this time. */
const FORGIVEN_MS = 60_000;
const MOST_CLIENTS = 10_000;

interface Guesser {
  /** When all its wrong guesses will have been forgiven. */
  readonly clearAt: number;
  /** The digests of the latest. */
  readonly guesses: readonly string[];
}

/**
 * Logs and slows each client's wrong guesses of a secret. While a client must wait, refuse its guesses unchecked,
 * right ones too: a mere delay of the answer would not slow one who asks many times at once.
 */
export class WrongGuesses {
  readonly #guessers = new LRUCache<string, Guesser>({ max: MOST_CLIENTS });
  readonly #log: Log;

  constructor(log: Log) {
    this.#log = log;
  }

  /** 0 if the client at this address may guess now. */
  secondsToWait(address: string): number {
    const clearAt = this.#guessers.get(clientOf(address))?.clearAt ?? 0;
    return Math.max(0, Math.ceil((clearAt - performance.now() - (ALLOWANCE - 1) * FORGIVEN_MS) / 1000));
  }

  /** Counts a wrong guess. `what` names it in the log, which never shows the guess itself. */
  add(address: string, guess: string, what: string): void {
    const client = clientOf(address);
    const { clearAt = 0, guesses = [] } = this.#guessers.get(client) ?? {};
    const digest = hash("sha256", guess, "base64");
    // A repeat learns nothing, and a monitor that still has last week's secret must not shut out its neighbours.
    if (guesses.includes(digest)) return;
    this.#guessers.set(client, {
      clearAt: Math.max(clearAt, performance.now()) + FORGIVEN_MS,
      guesses: [digest, ...guesses].slice(0, ALLOWANCE),
    });
    const seconds = this.secondsToWait(address);
    this.#log.warn(`${what} from ${address}${seconds > 0 ? `, which must wait ${seconds} s to try again` : ""}`);
  }
}

/** One subscriber has a whole /64 of IPv6 addresses. Some proxies add the client's port. */
function clientOf(address: string): string {
  const bare = address.replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2");
  if (!ipaddr.isValid(bare)) return "unknown";
  return ipaddr.process(bare).toByteArray().slice(0, 8).join(".");
}
