import pg from "pg";
import { UrlError } from "../url-parameters.js";
import type { Target } from "./url.js";

/**
 * Whether a pooler such as PgBouncer stands in between, which may give each transaction to another session of the
 * server. A pooler makes up the process id that a client is told at its login.
 */
export async function isBehindPooler(client: pg.ClientBase, { isPrimary }: Target): Promise<boolean> {
  const sql = "SELECT pg_backend_pid()::text AS pid, current_setting('transaction_read_only') AS standby";
  const [{ pid, standby }] = (await client.query<{ pid: string; standby: string }>(sql)).rows;
  if (isPrimary === (standby === "on")) throw new UrlError("the server is not of the dburl's targetServerType.");
  return Number(pid) !== (client as { processID?: number }).processID;
}

/** Whether the server can end a query whose client has gone. Those before version 14, and those on Windows, cannot. */
export async function checksClients(client: pg.ClientBase): Promise<boolean> {
  try {
    await client.query("SELECT set_config('client_connection_check_interval', '1s', true)");
    return true;
  } catch (thrown) {
    if (thrown instanceof pg.DatabaseError && thrown.severity !== "FATAL") return false;
    throw thrown;
  }
}

/** One statement that makes all the settings. */
export function setAll(settings: Iterable<readonly [string, string]>, scope: "session" | "transaction"): string {
  const calls = Array.from(
    settings,
    ([name, value]) => `set_config(${pg.escapeLiteral(name)}, ${pg.escapeLiteral(value)}, ${scope === "transaction"})`,
  );
  return `SELECT ${calls.join(", ")}`;
}
