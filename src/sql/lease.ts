import type { DataSourceSettings } from "../config/settings.js";
import type { Context } from "../pipeline/context.js";
import { type Connection, QueryError, type Result } from "./connection.js";
import { ConnectionPool } from "./pool.js";
import type { Settings } from "./query.js";
import { composeStatement, type Template } from "./statement.js";

/** A `dburl` only picks one of the configured data sources, so a document cannot reach another file or host. */
export function findDataSource(settings: Settings, sources: readonly DataSourceSettings[]): DataSourceSettings {
  const name = settings["use-connection"]?.trim();
  if (name !== undefined) {
    const source = sources.find((each) => each.name === name);
    if (source) return source;
    throw new QueryError(`No data source is named "${name}". Declare it under <datasources> in cocoon.xconf.`);
  }
  const url = settings.dburl?.trim();
  if (url === undefined) throw new QueryError("The query names no data source. Give it a use-connection.");
  const user = settings.username?.trim();
  const source = sources.find((each) => each.url === url && (!user || (each.user ?? user) === user));
  if (source) return source;
  throw new QueryError(
    "No data source has the query's dburl and username. " +
      "Declare one under <datasources> in cocoon.xconf, and name it with use-connection.",
  );
}

/** A connection that one step has borrowed. */
export class Lease {
  static async take(source: DataSourceSettings, context: Context): Promise<Lease> {
    const pool = await ConnectionPool.of(source, context.log);
    return new Lease(pool, await pool.acquire(), context);
  }

  readonly #pool: ConnectionPool;
  readonly #connection: Connection;
  readonly #context: Context;
  #holdsState = false;

  private constructor(pool: ConnectionPool, connection: Connection, context: Context) {
    this.#pool = pool;
    this.#connection = connection;
    this.#context = context;
  }

  get inTransaction(): boolean {
    return this.#connection.inTransaction;
  }

  execute(template: Template): Promise<Result> {
    const statement = composeStatement(template, this.#connection.dialect);
    this.#holdsState ||= statement.leavesState === true;
    return this.#connection.execute(statement, this.#context);
  }

  /** Leaves nothing behind for the next request. */
  async end(): Promise<void> {
    if (this.inTransaction) {
      // Closing would roll back too, but the locks must be gone before the response is sent.
      await this.#connection.execute({ sql: "ROLLBACK", parameters: [] }, this.#context).catch(() => {
        this.#holdsState = true;
      });
    }
    await this.#pool.release(this.#connection, !this.#holdsState);
  }
}
