import { type Redis, ReplyError } from "ioredis";
import type { RedisSettings } from "./settings.js";
import type { Log } from "../../base/log.js";
import { Breaker } from "./breaker.js";
import { CacheEpoch } from "./cache-epoch.js";
import { connectRedis, whenReady } from "./connection.js";
import { within } from "./deadline.js";

/** The longest that a request waits for a lookup. */
const LOOKUP_MS = 250;
/** For what no page waits on. */
const PATIENCE_MS = 1000;
/** A connection that owes an answer for this long is made anew, as its other end may be gone. */
const SILENCE_MS = 5000;
const CHECK_EVERY_MS = 2000;
const CHECK_IN_TROUBLE_MS = 250;
/** Shares of the memory of a Redis that evicts nothing. The rest is left to the publication queue. */
const FULL_AT = 0.8;
const ROOMY_AT = 0.7;

/** The cache's values in Redis. Nothing here rejects, and while Redis is in trouble nothing waits for it. */
export class CacheValues {
  readonly breaker: Breaker;
  readonly #client: Redis;
  readonly #listener: Redis;
  readonly #epoch: CacheEpoch;
  /** Starts the key of each value. */
  readonly #prefix: string;
  #timer: NodeJS.Timeout | undefined;
  #closed = false;
  #hasWritten = false;
  #refusedBytes = 0;
  #sweeping = Promise.resolve();
  #sweepIsDue = false;

  /** `onClear` hears of each clearing, on whichever server. */
  constructor(settings: RedisSettings, log: Log, onClear: () => void) {
    this.breaker = new Breaker(settings.address, log);
    this.#prefix = `${settings.prefix}:cache:page:`;
    this.#client = connectRedis(settings, { socketTimeout: SILENCE_MS });
    this.#epoch = new CacheEpoch(this.#client, settings.prefix, onClear);
    this.#client.on("error", (error) => this.#trip(error)).on("close", () => this.#trip("the connection was closed"));
    // Only for speed: without it, the next check brings the news.
    this.#listener = connectRedis(settings, { autoResubscribe: false, socketTimeout: SILENCE_MS });
    this.#listener.on("ready", () => void this.#listener.subscribe(this.#epoch.channel).catch(() => {}));
    this.#listener.on("message", (_channel, epoch) => this.#epoch.hear(epoch));
  }

  /** Values are read and written under an epoch, which a clearing ends. There is none while Redis cannot be used. */
  get epoch(): number | undefined {
    return this.breaker.state === "down" ? undefined : this.#epoch.current;
  }

  /** Waits a moment for the first answer, so that the first page is shared already. */
  async start(): Promise<void> {
    await Promise.all([this.#client, this.#listener].map((each) => whenReady(each, PATIENCE_MS)));
    if (this.#client.status !== "ready") this.#trip(`no answer in ${PATIENCE_MS} ms`);
    await this.#check(PATIENCE_MS);
  }

  async read(epoch: number, names: readonly string[]): Promise<(Buffer | null)[]> {
    const keys = names.map((name) => this.#keyOf(epoch, name));
    const [latest, ...values] = (await this.#ask(LOOKUP_MS, this.#client.mgetBuffer(this.#epoch.key, ...keys))) ?? [];
    if (latest) this.#epoch.hear(latest.toString());
    return values;
  }

  async write(epoch: number, name: string, value: Buffer, lifetimeMs: number): Promise<boolean> {
    if (this.breaker.state !== "up" || epoch !== this.epoch) return false;
    this.#hasWritten = true;
    return this.#set(this.#keyOf(epoch, name), value, lifetimeMs);
  }

  /** If Redis cannot be told now, it is told before it is next used. */
  async clear(): Promise<void> {
    this.#epoch.noteClearing();
    if (this.breaker.state === "down") return;
    if (await this.#agree(PATIENCE_MS)) await within(PATIENCE_MS, this.#sweeping);
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
    this.#client.disconnect();
    this.#listener.disconnect();
  }

  #keyOf(epoch: number, name: string): string {
    return `${this.#prefix}${epoch}:${name}`;
  }

  /** Undefined if there is no answer in time, which trips the breaker. */
  async #ask<T>(ms: number, command: Promise<T>): Promise<T | undefined> {
    try {
      const answer = await within(ms, command);
      if (answer === undefined) this.#trip(`no answer in ${ms} ms`);
      return answer;
    } catch (error) {
      this.#trip(error);
      return undefined;
    }
  }

  #trip(cause: unknown): void {
    if (this.#closed) return;
    const wasUp = this.breaker.state === "up";
    this.breaker.trip(cause);
    if (wasUp) this.#checkLater();
  }

  async #set(key: string, value: Buffer, lifetimeMs: number): Promise<boolean> {
    const written = this.#client.set(key, value, "PX", lifetimeMs).catch((error) => {
      if (!(error instanceof ReplyError)) throw error;
      this.#refusedBytes = value.length;
      this.breaker.stopWrites(error);
      return "refused";
    });
    return (await this.#ask(PATIENCE_MS, written)) === "OK";
  }

  async #agree(ms: number): Promise<boolean> {
    const agreed = this.#epoch.agree().then((cleared) => {
      if (cleared) this.#sweepSoon();
      return true;
    });
    return (await this.#ask(ms, agreed)) ?? false;
  }

  #checkLater(): void {
    clearTimeout(this.#timer);
    if (this.#closed) return;
    const isDown = this.breaker.state === "down";
    // To come back, Redis must be well within the limit, or one that is always near it would come and go.
    const check = (): void => void this.#check(this.breaker.state === "down" ? LOOKUP_MS / 2 : PATIENCE_MS);
    this.#timer = setTimeout(check, isDown ? CHECK_IN_TROUBLE_MS : CHECK_EVERY_MS).unref();
  }

  async #check(ms: number): Promise<void> {
    if (this.#client.status === "ready" && (await this.#agree(ms))) {
      this.breaker.resumeReads();
      if (this.#hasWritten || this.breaker.state === "read-only") await this.#checkRoom();
    }
    this.#checkLater();
  }

  async #checkRoom(): Promise<void> {
    this.#hasWritten = false;
    const wasFull = this.breaker.state === "read-only";
    // A user may be denied INFO.
    const info = this.#client.info("memory").catch(() => "");
    const used = usedShareOf((await this.#ask(PATIENCE_MS, info)) ?? "");
    if (this.breaker.state === "down") return;
    if (used > (wasFull ? ROOMY_AT : FULL_AT)) {
      this.breaker.stopWrites(`${Math.round(100 * used)}% of its maxmemory is in use`);
    } else if (wasFull && (await this.#set(`${this.#prefix}probe`, Buffer.alloc(this.#refusedBytes), 1))) {
      this.breaker.resumeWrites();
    }
  }

  #sweepSoon(): void {
    if (this.#sweepIsDue) return;
    this.#sweepIsDue = true;
    // What a sweep leaves can no longer be read, and lapses.
    this.#sweeping = this.#sweeping.then(() => this.#sweep()).catch(() => {});
  }

  /** Frees the memory of earlier epochs. */
  async #sweep(): Promise<void> {
    this.#sweepIsDue = false;
    const kept = `${this.#prefix}${this.#epoch.current}:`;
    for await (const keys of this.#client.scanStream({ match: `${this.#prefix}*`, count: 1000 })) {
      const ended = (keys as string[]).filter((key) => !key.startsWith(kept));
      if (ended.length > 0) await this.#client.unlink(ended);
    }
  }
}

/** 0 if Redis has no limit, or makes room by itself. */
function usedShareOf(info: string): number {
  const field = (name: string): string | undefined => new RegExp(`^${name}:(\\w+)`, "m").exec(info)?.[1];
  const limit = Number(field("maxmemory"));
  return limit > 0 && field("maxmemory_policy") === "noeviction" ? Number(field("used_memory")) / limit : 0;
}
