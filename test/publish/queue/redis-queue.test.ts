import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe } from "vitest";
import { redisSettingsOf } from "../../../src/config/redis.js";
import { RedisQueue } from "../../../src/publish/queue/redis/redis-queue.js";
import { connectRedis, whenReady } from "../../../src/redis/connection.js";
import { lacks } from "../../support/needs.js";
import { redisServer, startRedis } from "../../support/redis.js";
import { queueContract } from "./contract.js";

/** Redis's clock cannot be set, so this brings the end of every key of a prefix nearer. */
const PASS = `for _, key in ipairs(redis.call("KEYS", ARGV[1] .. ":*")) do
  local left = redis.call("PTTL", key)
  if left >= 0 then redis.call("PEXPIRE", key, left - ARGV[2]) end
end`;

describe.skipIf(lacks("Redis", redisServer))("the Redis queue", () => {
  let redis;
  let client;
  beforeAll(async () => {
    redis = await startRedis("--appendonly", "no");
    client = connectRedis(redisSettingsOf({ redis: redis.url }));
    await whenReady(client, 10_000);
  });
  afterAll(() => {
    client.disconnect();
    return redis.stop();
  });

  queueContract((options) => {
    const settings = redisSettingsOf({ redis: redis.url, redisPrefix: randomUUID() });
    return { queue: new RedisQueue(settings, options), pass: (ms) => client.eval(PASS, 0, settings.prefix, ms) };
  });
});
