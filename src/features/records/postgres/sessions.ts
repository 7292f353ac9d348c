import pg from "pg";
import type { RecordDatabase } from "../settings.js";
import type { ImagoError } from "../../../base/errors.js";
import { refusesChoice } from "../../../components/sql/postgres/tls.js";
import { type Target, targetOf } from "../../../components/sql/postgres/url.js";
import { storeClosed } from "../faults.js";
import { DatabaseFault, failedWith, faultOf, LOST, NO_TABLE, unreachable } from "./faults.js";
import { Session } from "./session.js";

const IDLE_MS = 30_000;
const KEEP_ALIVE_MS = 10_000;
/** All that tells the pool's own time-out from a failure to connect. */
const POOL_IS_FULL = "timeout exceeded when trying to connect";
const NO_COLUMN = "42703";

/** Positions and times are `bigint`, and well within a number's range. */
const TYPES = new pg.TypeOverrides();
TYPES.setTypeParser(pg.types.builtins.INT8, Number);

/** A session that is the caller's until it gives it back, and what its opening gave. */
export interface Opened<Start> {
  readonly session: Session;
  readonly start: Start;
}

/** A bounded pool of sessions. Those that wait in it keep no process running. */
export class Sessions {
  readonly #database: RecordDatabase;
  readonly #target: Target;
  /** One for each way to connect, with TLS and without. The one that the server has last let in comes first. */
  #pools: readonly pg.Pool[];
  #isClosed = false;
  /** How long the server may take to let a client in, or to answer its opening. 0 is no limit. */
  readonly #patienceMs: number;
  readonly #byClient = new WeakMap<pg.PoolClient, Session>();
  readonly #inUse = new Set<Session>();
  /** Each rejects a wait for a connection, which the pool would leave unanswered when it ends. */
  readonly #waits = new Set<(error: ImagoError) => void>();

  constructor(database: RecordDatabase) {
    this.#database = database;
    try {
      this.#target = targetOf(database.source);
    } catch (thrown) {
      throw faultOf(database.source.name, thrown);
    }
    this.#patienceMs = this.#target.choices[0].connectionTimeoutMillis ?? 0;
    this.#pools = this.#target.choices.map((config) => {
      const pool = new pg.Pool({
        ...config,
        types: TYPES,
        max: database.connections,
        idleTimeoutMillis: IDLE_MS,
        allowExitOnIdle: true,
        keepAlive: config.keepAlive ?? true,
        keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
      });
      // The pool has already dropped the idle connection that failed.
      return pool.on("error", () => {});
    });
  }

  /**
   * Takes a session and runs `opening` on it, which must be quick and must change nothing. If that shows that the
   * session dates from before a restart, or from before its tables went, another is tried.
   */
  async open<Start>(opening: (session: Session) => Promise<Start>): Promise<Opened<Start>> {
    for (;;) {
      const session = await this.#take();
      const giveUp = () => void session.end(unreachable(session.source, "it does not answer"));
      const deadline = this.#patienceMs > 0 ? setTimeout(giveUp, this.#patienceMs) : undefined;
      try {
        if (!session.isReused) await session.prepare(this.#target);
        return { session, start: await opening(session) };
      } catch (error) {
        const isOutdated = session.isReused && failedWith(error, LOST, NO_COLUMN, ...NO_TABLE);
        await this.end(session);
        if (!isOutdated) throw error;
      } finally {
        clearTimeout(deadline);
      }
    }
  }

  /** The same, for a question that an opening can answer. */
  async ask<Answer>(question: (session: Session) => Promise<Answer>): Promise<Answer> {
    const { session, start } = await this.open(question);
    this.giveBack(session);
    return start;
  }

  giveBack(session: Session): void {
    if (this.#inUse.delete(session)) session.release();
  }

  /** Gives back a session that is not to be used again. */
  async end(session: Session): Promise<void> {
    await session.end(storeClosed());
    this.giveBack(session);
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    // It settles only when an attempt to connect has timed out, too.
    for (const pool of this.#pools) void pool.end();
    for (const reject of this.#waits) reject(storeClosed());
    await Promise.all([...this.#inUse].map((session) => this.end(session)));
  }

  #take([pool, ...others] = this.#pools): Promise<Session> {
    if (this.#isClosed) return Promise.reject(storeClosed());
    return new Promise((resolve, reject) => {
      this.#waits.add(reject);
      pool.connect((error, client) => {
        this.#waits.delete(reject);
        if (!client && others.length > 0 && refusesChoice(error)) return resolve(this.#take(others));
        if (!client) return reject(this.#refusal(error));
        this.#pools = [pool, ...this.#pools.filter((each) => each !== pool)];
        const session = this.#byClient.get(client) ?? new Session(client, this.#database);
        this.#byClient.set(client, session);
        if (this.#isClosed) return session.release();
        this.#inUse.add(session);
        resolve(session);
      });
    });
  }

  #refusal(error: Error | undefined): ImagoError {
    const { source, connections } = this.#database;
    if (error?.message !== POOL_IS_FULL) return faultOf(source.name, error);
    const problem = `are busy: none of ${connections} connections came free. Try again, or raise the max of <pool-controller>.`;
    return new DatabaseFault("IMAGO_BUSY", source.name, problem);
  }
}
