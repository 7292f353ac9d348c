import { ImagoError } from "../errors.js";

export interface RedisSettings {
  /** It may hold a password. */
  readonly url: string;
  /** The host and port, for messages. */
  readonly address: string;
  /** Starts every key and channel, so that sites can share a Redis. */
  readonly prefix: string;
}

interface RedisOptions {
  readonly redis?: string;
  readonly redisPrefix?: string;
}

export function redisSettingsOf({ redis, redisPrefix = "imago" }: RedisOptions): RedisSettings | undefined {
  if (!redis) return undefined;
  const url = URL.parse(redis.trim().replace(/^valkey/i, "redis"));
  if (!url?.hostname || !/^rediss?:$/.test(url.protocol) || !/^\/?\d*$/.test(url.pathname)) {
    // The value is not repeated, as it may hold a password.
    const form = "redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS";
    throw new ImagoError("IMAGO_CONFIGURATION", `--redis takes ${form}. Percent-encode any password.`);
  }
  if (!/^[\w.-]+$/.test(redisPrefix)) {
    throw new ImagoError("IMAGO_CONFIGURATION", '--redis-prefix takes letters, digits, "_", "." and "-".');
  }
  return { url: url.href, address: `${url.hostname}:${url.port || 6379}`, prefix: redisPrefix };
}
