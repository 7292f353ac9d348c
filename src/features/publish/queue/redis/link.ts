import { type Redis, ReplyError } from "ioredis";
import type { RedisSettings } from "../../../redis/settings.js";
import { ImagoError, messageOf } from "../../../../base/errors.js";
import { connectRedis, whenReady } from "../../../redis/connection.js";

const PATIENCE_MS = 2000;

export type Argument = string | number | Buffer;
type ScriptCommands = Record<string, (args: readonly Argument[]) => Promise<unknown>>;

/** The commands of one call. Once the call has failed, no more of them are sent. */
export interface Conversation {
  send<T>(command: (client: Redis) => Promise<T>): Promise<T>;
  /** `lua` is sent once a connection, so `name` must stand for one text. */
  evaluate(name: string, lua: () => string, args: readonly Argument[]): Promise<unknown>;
}

/** The queue's connection, made on first use. It gives each call a deadline, and each failure a code. */
export class Link {
  /** How often Redis has been lost or has not answered. */
  outages = 0;
  readonly #settings: RedisSettings;
  #client: Redis | undefined;
  #connecting: Promise<boolean> | undefined;
  #cause: string | undefined;
  #quietSince = 0;
  #closed = false;

  constructor(settings: RedisSettings) {
    this.#settings = settings;
  }

  async call<T>(work: (conversation: Conversation) => Promise<T>): Promise<T> {
    let overdue: ImagoError | undefined;
    let timer: NodeJS.Timeout | undefined;
    const started = performance.now();
    const deadline = new Promise<never>((_, reject) => {
      timer = setTimeout(() => {
        overdue = this.#failure(`it did not answer within ${PATIENCE_MS / 1000} seconds`);
        if (this.#quietSince < started + PATIENCE_MS / 2) this.#hangUp();
        reject(overdue);
      }, PATIENCE_MS);
    });
    const send: Conversation["send"] = async (command) => {
      const client = await this.#ready();
      if (overdue) throw overdue;
      try {
        const reply = await command(client);
        this.#quietSince = performance.now();
        return reply;
      } catch (error) {
        throw this.#failure(error instanceof ReplyError ? messageOf(error) : this.#cause);
      }
    };
    const evaluate: Conversation["evaluate"] = (name, lua, args) =>
      send((client) => {
        if (!(name in client)) client.defineCommand(name, { lua: lua(), numberOfKeys: 0 });
        return (client as unknown as ScriptCommands)[name]!(args);
      });
    try {
      return await Promise.race([work({ send, evaluate }), deadline]);
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    this.#closed = true;
    this.#client?.disconnect();
  }

  async #ready(): Promise<Redis> {
    if (this.#closed) throw this.#failure();
    const client = (this.#client ??= this.#connect());
    if (client.status === "ready") return client;
    this.#connecting ??= whenReady(client, PATIENCE_MS).finally(() => {
      this.#connecting = undefined;
    });
    if (await this.#connecting) return client;
    throw this.#failure(this.#cause);
  }

  #connect(): Redis {
    return connectRedis(this.#settings)
      .on("error", (error) => {
        this.#cause = error.message;
      })
      .on("ready", () => {
        this.#cause = undefined;
      })
      .on("close", () => this.outages++);
  }

  /** A peer that has vanished closes nothing, and the system would take many minutes to notice. */
  #hangUp(): void {
    this.#quietSince = performance.now();
    if (!this.#closed) this.#client?.disconnect(true);
  }

  #failure(cause = "there is no working connection"): ImagoError {
    if (this.#closed) return new ImagoError("IMAGO_BUSY", "the queue is shutting down. Try again later.");
    const problem = `the queue in Redis at ${this.#settings.address} cannot be used: ${cause.replace(/\.$/, "")}`;
    return new ImagoError("IMAGO_REDIS", `${problem}. Check Redis and --redis, and try again.`);
  }
}
