import { ImagoError } from "../../base/errors.js";

export interface RedisSettings {
  /** It may hold a password. */
  readonly url: string;
  /** The host and port, for messages. */
  readonly address: string;
  /** Starts every key and channel, so that sites can share a Redis. */
  readonly prefix: string;
}

export interface RedisOptions {
  /** The URL of a Redis or Valkey, through which servers share their caches. */
  readonly redis?: string;
  /** Starts the keys in Redis. Each site on one Redis needs its own. Default: "imago". */
  readonly redisPrefix?: string;
}

/**
 * The parameters that ioredis takes rightly from a URL, each with its form. It keeps any other as text, where "false"
 * is true, or drops it, and it would let one override the options on which the queue relies.
 */
const PARAMETERS = new Map([
  ["db", /^\d+$/],
  ["username", /./],
  ["password", /./],
  ["family", /^[046]$/],
  ["connectionName", /^[!-~]+$/],
  ["connectTimeout", /^\d+$/],
  ["keepAlive", /^\d+$/],
]);

function checkParameters({ searchParams, pathname, username, password }: URL): void {
  const isTaken: Record<string, unknown> = {
    db: pathname.slice(1),
    username: username || password,
    password: username || password,
  };
  for (const [name, value] of searchParams) {
    if (PARAMETERS.get(name)?.test(value) && !isTaken[name]) continue;
    const problem = `--redis has a parameter that is unknown, badly written, or at odds with the rest of the URL`;
    const remedy = `It takes ${[...PARAMETERS.keys()].join(", ")}. For TLS, write rediss://.`;
    throw new ImagoError("IMAGO_CONFIGURATION", `${problem}. ${remedy}`);
  }
}

export function redisSettingsOf({ redis, redisPrefix = "imago" }: RedisOptions): RedisSettings | undefined {
  if (!redis) return undefined;
  const url = URL.parse(redis.trim().replace(/^valkey/i, "redis"));
  if (!url?.hostname || !/^rediss?:$/.test(url.protocol) || !/^\/?\d*$/.test(url.pathname) || url.hash) {
    // The value is not repeated, as it may hold a password.
    const form = "redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS";
    throw new ImagoError("IMAGO_CONFIGURATION", `--redis takes ${form}. Percent-encode any password.`);
  }
  checkParameters(url);
  if (!/^[\w.-]+$/.test(redisPrefix)) {
    throw new ImagoError("IMAGO_CONFIGURATION", '--redis-prefix takes letters, digits, "_", "." and "-".');
  }
  return { url: url.href, address: `${url.hostname}:${url.port || 6379}`, prefix: redisPrefix };
}
