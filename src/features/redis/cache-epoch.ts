import type { Redis } from "ioredis";

/**
 * Takes the server's epoch and the time of a clearing (or 0), and gives the latest epoch. DEL comes first because a
 * full Redis lets a script go on once it has written.
 */
const AGREE = `
local stored = tonumber(redis.pcall("GET", KEYS[1]))
if not (stored and stored >= 0 and stored < 1e15 and stored % 1 == 0) then stored = 0 end
local epoch = math.max(stored, tonumber(ARGV[1]))
if ARGV[2] ~= "0" then epoch = math.max(epoch + 1, tonumber(ARGV[2])) end
if epoch ~= stored then
  redis.call("DEL", KEYS[1])
  redis.call("SET", KEYS[1], string.format("%.0f", epoch))
  redis.pcall("PUBLISH", ARGV[3], string.format("%.0f", epoch))
end
return epoch`;

/**
 * A number that grows with each clearing of the cache. Redis and every server hold it, and the greatest wins, so a
 * clearing is lost neither on a server that was away nor on a Redis that comes back with old data.
 */
export class CacheEpoch {
  readonly key: string;
  /** Carries each new epoch. */
  readonly channel: string;
  readonly #client: Redis;
  readonly #onChange: () => void;
  #current = 0;
  #clearings = 0;
  #clearingsTold = 0;

  constructor(client: Redis, prefix: string, onChange: () => void) {
    this.key = `${prefix}:cache:epoch`;
    // Unlike keys, channels are common to all databases.
    this.channel = `${this.key}:${client.options.db}`;
    this.#client = client;
    this.#onChange = onChange;
  }

  /** Undefined while Redis has yet to hear of a clearing on this server. */
  get current(): number | undefined {
    return this.#clearings === this.#clearingsTold ? this.#current : undefined;
  }

  noteClearing(): void {
    this.#clearings++;
  }

  /** Gives true if it has told Redis of a clearing. */
  async agree(): Promise<boolean> {
    const clearings = this.#clearings;
    const untold = clearings > this.#clearingsTold;
    this.hear(
      String(await this.#client.eval(AGREE, 1, this.key, this.#current, untold ? Date.now() : 0, this.channel)),
    );
    this.#clearingsTold = Math.max(this.#clearingsTold, clearings);
    return untold;
  }

  hear(epoch: string): void {
    if (!/^\d{1,15}$/.test(epoch) || Number(epoch) <= this.#current) return;
    this.#current = Number(epoch);
    this.#onChange();
  }
}
