import { Redis, type RedisOptions } from "ioredis";
import type { RedisSettings } from "./settings.js";

// ioredis is heavy: reach this module through `import()`, and only where a Redis is named.

const CONNECT_TIMEOUT_MS = 2000;
const RETRY_STEP_MS = 100;
const LONGEST_RETRY_MS = 1000;

/**
 * A client that starts connecting at once, and reconnects until `disconnect()`. While it is offline its commands fail
 * at once, as do those under way when the connection breaks: none is sent late or twice. Listen to "error" for causes,
 * and show only their `message`, as their other fields may hold the password.
 */
export function connectRedis({ url }: RedisSettings, options: Omit<RedisOptions, "replyMapping"> = {}): Redis {
  // ioredis would leave these as text, which it then ignores or passes on unread.
  const address = new URL(url);
  const takeNumber = (name: string): number | undefined => {
    const text = address.searchParams.get(name);
    address.searchParams.delete(name);
    return text === null ? undefined : Number(text);
  };
  const [connectTimeout = CONNECT_TIMEOUT_MS, keepAlive] = ["connectTimeout", "keepAlive"].map(takeNumber);
  const client = new Redis(address.href, {
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    autoResendUnfulfilledCommands: false,
    connectTimeout,
    keepAlive,
    // A frozen server never answers a goodbye, and must not keep the process from ending.
    disconnectTimeout: 0,
    retryStrategy: (attempts) => Math.min(attempts * RETRY_STEP_MS, LONGEST_RETRY_MS),
    // After a failover, the address leads to the new primary only on a new connection.
    reconnectOnError: ({ message }) => message.startsWith("READONLY"),
    ...options,
  });
  // This also keeps ioredis from printing each failed attempt.
  return client.on("error", (error: Error & { command?: { name: string } }) => {
    if (error.command?.name !== "select") return;
    // ioredis would go on in database 0, which may be another site's. Throwing fails its handshake instead.
    throw new Error(`it refuses database ${client.options.db} (${error.message})`);
  });
}

/** Whether the client is ready, after waiting for that until its next failure or for `ms` at most. */
export function whenReady(client: Redis, ms: number): Promise<boolean> {
  if (client.status === "ready") return Promise.resolve(true);
  return new Promise((resolve) => {
    const timer = setTimeout(settle, ms);
    client.on("ready", settle).on("close", settle);
    function settle(): void {
      clearTimeout(timer);
      client.off("ready", settle).off("close", settle);
      resolve(client.status === "ready");
    }
  });
}
