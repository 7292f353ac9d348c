import { createPool, type Pool } from "generic-pool";
import { childrenNamed } from "../../config/configuration.js";
import type { DataSourceSettings } from "../../config/settings.js";
import type { Log } from "../../base/log.js";
import { type Connection, QueryError } from "./connection.js";

const DEFAULT_SIZES = { min: 1, max: 3 };
const IDLE_MS = 60_000;

interface Driver {
  new (source: DataSourceSettings): Connection;
  /** Throws what the first statement would about the dburl. */
  readUrl(source: DataSourceSettings): unknown;
}

export async function loadDriver({ name, url }: DataSourceSettings): Promise<Driver> {
  // Only this much of the URL may be shown: the rest can hold a path or a password.
  const scheme = /^jdbc:\w+:/i.exec(url)?.[0].toLowerCase();
  if (scheme === "jdbc:sqlite:") return (await import("./sqlite/connection.js")).SqliteConnection;
  if (scheme === "jdbc:postgresql:") return (await import("./postgres/connection.js")).PostgresConnection;
  if (scheme === "jdbc:mysql:" || scheme === "jdbc:mariadb:") {
    return (await import("./mysql/connection.js")).MysqlConnection;
  }
  throw new QueryError(
    `The data source "${name}" has ${scheme ? `a ${scheme} URL, for which there is no driver` : "no JDBC URL"}. ` +
      "Use jdbc:sqlite:FILE, jdbc:postgresql://HOST/DATABASE or jdbc:mysql://HOST/DATABASE as its dburl in cocoon.xconf.",
  );
}

function poolSize(source: DataSourceSettings, bound: "min" | "max", log: Log): number {
  const text = childrenNamed(source.configuration, "pool-controller")[0]?.attributes[bound];
  if (text === undefined) return DEFAULT_SIZES[bound];
  if (/^\d+$/.test(text.trim()) && (bound === "min" || Number(text) > 0)) return Number(text);
  log.warn(
    `data source "${source.name}": pool-controller ${bound}="${text}" is no size; using ${DEFAULT_SIZES[bound]}`,
  );
  return DEFAULT_SIZES[bound];
}

/** One thread's connections to one data source. */
export class ConnectionPool {
  static readonly #bySource = new Map<string, ConnectionPool>();

  static async of(source: DataSourceSettings, log: Log): Promise<ConnectionPool> {
    const key = `${source.name} ${source.file} ${source.url}`;
    let pool = ConnectionPool.#bySource.get(key);
    if (pool === undefined) {
      pool = new ConnectionPool(await loadDriver(source), source, log);
      ConnectionPool.#bySource.set(key, pool);
    }
    return pool;
  }

  readonly #create: () => Connection;
  readonly #pool: Pool<Connection>;

  private constructor(driver: Driver, source: DataSourceSettings, log: Log) {
    this.#create = () => new driver(source);
    this.#pool = createPool(
      {
        create: async () => this.#create(),
        validate: async (connection) => !connection.lost,
        destroy: (connection) => connection.close(),
      },
      {
        min: poolSize(source, "min", log),
        max: poolSize(source, "max", log),
        testOnBorrow: true,
        // The last one used is open already.
        fifo: false,
        evictionRunIntervalMillis: IDLE_MS,
        softIdleTimeoutMillis: IDLE_MS,
        idleTimeoutMillis: Number.POSITIVE_INFINITY,
      },
    );
  }

  /** Past the maximum it makes a spare: a thread runs one request, which would be waiting for itself. */
  async acquire(): Promise<Connection> {
    return this.#pool.borrowed < this.#pool.max ? this.#pool.acquire() : this.#create();
  }

  /** Leaves nothing behind for the next borrower, and no lock once it has returned. */
  async release(connection: Connection): Promise<void> {
    await connection.reset();
    if (!this.#pool.isBorrowedResource(connection)) return connection.close();
    return connection.lost ? this.#pool.destroy(connection) : this.#pool.release(connection);
  }
}
