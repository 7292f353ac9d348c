import { randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import type { ChainableCommander, Redis } from "ioredis";
import type { RedisSettings } from "../../redis/settings.js";
import { ImagoError, messageOf } from "../../../base/errors.js";
import { connectRedis, whenReady } from "../../redis/connection.js";
import { batchesOf, chunkField, FORMAT, FORMAT_FIELD, sizeField } from "./fields.js";
import type { FolderOutputs } from "./folder-outputs.js";
import type { OutputFile, Outputs } from "./outputs.js";

const PATIENCE_MS = 5000;
/** A download that has stalled for this long no longer keeps a discarded output. */
const HOLD_MS = 60_000;
const HOLD_RENEWAL_MS = 5000;
/** The replies of a Redis that will soon be back. */
const PASSING = /^(?:LOADING|BUSY|READONLY|MASTERDOWN|NOREPLICAS|MISCONF)\b/;

const FREE_UNLESS_READ = `
  if redis.call("EXISTS", KEYS[3]) == 0 then
    redis.call("UNLINK", KEYS[2])
    redis.call("SREM", KEYS[1], ARGV[1])
  end`;

/** A hash for each run, so that an output goes in one step. A run writes into a local folder, which is then uploaded. */
export class RedisOutputs implements Outputs {
  readonly #redis: RedisSettings;
  readonly #client: Redis;
  readonly #staging: FolderOutputs;
  /** The set of the tokens that have a hash, whole or not. */
  readonly #index: string;

  constructor(redis: RedisSettings, staging: FolderOutputs) {
    this.#redis = redis;
    this.#client = connectRedis(redis, { socketTimeout: PATIENCE_MS });
    this.#staging = staging;
    this.#index = `${redis.prefix}:output:tokens`;
  }

  prepare(): Promise<void> {
    return this.#staging.prepare();
  }

  stage(token: string): Promise<string> {
    return this.#staging.stage(token);
  }

  async keep(token: string, paths: readonly string[], signal: AbortSignal): Promise<void> {
    const hash = this.#hashOf(token);
    let sent = 0;
    let stored: unknown;
    for (const batch of batchesOf(this.#staging.folderOf(token), paths)) {
      signal.throwIfAborted();
      [, , stored] = await this.#together((step) => step.hset(hash, batch).sadd(this.#index, token).hlen(hash));
      sent += batch.size;
    }
    if (stored !== sent) throw this.#unavailable("it has lost a part of an upload");
    // Before the job ends, as from then on a sweep would spare the folder.
    await this.#staging.discard(token);
  }

  async open(token: string, path: string): Promise<OutputFile | undefined> {
    const [format, length, first] = await this.#ask((client) =>
      client.hmgetBuffer(this.#hashOf(token), FORMAT_FIELD, sizeField(path), chunkField(path, 0)),
    );
    if (Number(format) > FORMAT) {
      const formats = `has format ${Number(format)}, and this version of Imago reads format ${FORMAT}`;
      throw new ImagoError("IMAGO_STORE", `the output in Redis ${formats}. Upgrade Imago.`);
    }
    if (!length) return undefined;
    const size = Number(length);
    if (size === (first?.length ?? 0)) return { size, stream: Readable.from(first ?? [], { objectMode: false }) };

    const reader = randomUUID();
    if (!(await this.#hold(token, reader))) return undefined;
    const stream = Readable.from(this.#chunks(token, path, size, reader), { objectMode: false });
    // If this fails, the hold ends by itself.
    stream.once("close", () => void this.#client.srem(this.#readersOf(token), reader).catch(() => {}));
    return { size, stream };
  }

  async discard(token: string): Promise<void> {
    await Promise.allSettled([this.#staging.discard(token), this.#free(token)]);
  }

  async sweep(inUse: () => Promise<ReadonlySet<string>>): Promise<void> {
    await this.#staging.sweep(inUse);
    // The index first: a token is in the queue before its upload starts.
    const stored = await this.#ask((client) => client.smembers(this.#index));
    const spared = await inUse();
    for (const token of stored) if (!spared.has(token)) await this.#free(token);
  }

  async close(): Promise<void> {
    this.#client.disconnect();
  }

  async *#chunks(token: string, path: string, size: number, reader: string): AsyncGenerator<Buffer> {
    let heldAt = performance.now();
    for (let number = 0, given = 0; given < size; number++) {
      if (performance.now() - heldAt > HOLD_RENEWAL_MS) {
        await this.#hold(token, reader);
        heldAt = performance.now();
      }
      const chunk = await this.#ask((client) => client.hgetBuffer(this.#hashOf(token), chunkField(path, number)));
      if (!chunk) throw new ImagoError("IMAGO_NOT_FOUND", `the output "${path}" went while it was sent. Ask again.`);
      given += chunk.length;
      yield chunk;
    }
  }

  /** Whether the output is still there. A Redis that is full refuses the hold, but still gives the file. */
  async #hold(token: string, reader: string): Promise<boolean> {
    const readers = this.#readersOf(token);
    await this.#together((step) => step.sadd(readers, reader).pexpire(readers, HOLD_MS)).catch(() => {});
    return (await this.#ask((client) => client.exists(this.#hashOf(token)))) === 1;
  }

  async #free(token: string): Promise<void> {
    const keys = [this.#index, this.#hashOf(token), this.#readersOf(token)];
    await this.#ask((client) => client.eval(FREE_UNLESS_READ, keys.length, ...keys, token));
  }

  #together(commands: (step: ChainableCommander) => ChainableCommander): Promise<unknown[]> {
    return this.#ask(async (client) => {
      const replies = await commands(client.multi())
        .exec()
        .catch((error) => Promise.reject(error.previousErrors?.[0] ?? error));
      return (replies ?? []).map(([error, reply]) => {
        if (error) throw error;
        return reply;
      });
    });
  }

  async #ask<T>(question: (client: Redis) => Promise<T>): Promise<T> {
    if (!(await whenReady(this.#client, PATIENCE_MS))) throw this.#unavailable("there is no connection");
    try {
      return await question(this.#client);
    } catch (error) {
      const cause = messageOf(error);
      if ((error as Error).name !== "ReplyError" || PASSING.test(cause)) throw this.#unavailable(cause);
      const remedy = cause.startsWith("OOM") ? " Delete publications, or raise its maxmemory." : "";
      throw new ImagoError("IMAGO_STORE", `Redis at ${this.#redis.address} refuses an output: ${cause}${remedy}`);
    }
  }

  #unavailable(cause: string): ImagoError {
    return new ImagoError("IMAGO_REDIS", `Redis at ${this.#redis.address} cannot be used: ${cause}. Try again later.`);
  }

  #hashOf(token: string): string {
    return `${this.#redis.prefix}:output:files:${token}`;
  }

  #readersOf(token: string): string {
    return `${this.#redis.prefix}:output:readers:${token}`;
  }
}
