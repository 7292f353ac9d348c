import { once } from "node:events";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { redisSettingsOf } from "../../../dist/features/redis/settings.js";
import { connectRedis, whenReady } from "../../../dist/features/redis/connection.js";
import { lacks } from "../../support/needs.js";
import { redisServer, startRedis } from "../../support/redis.js";

it.each(["?tls=true", "?ssl=true", "?db=one", "/1?db=2", "?keyPrefix=a", "?enableOfflineQueue=false", "/0#secret"])(
  "refuses a Redis URL that ends in %s",
  (ending) => {
    expect(() => redisSettingsOf({ redis: `redis://127.0.0.1${ending}` })).toThrow(/--redis (?!.*secret)/);
  },
);

describe.skipIf(lacks("Redis", redisServer))("a connection to Redis", () => {
  let server: Awaited<ReturnType<typeof startRedis>>;
  beforeAll(async () => {
    server = await startRedis("--databases", "2");
  });
  afterAll(() => server.stop());

  function connect(ending: string) {
    const client = connectRedis(redisSettingsOf({ redis: server.url + ending }));
    onTestFinished(() => client.disconnect());
    return client;
  }

  it("does what the URL's parameters ask", async () => {
    const client = connect("?db=1&connectionName=shop&family=4&connectTimeout=30000&keepAlive=1000");
    await once(client, "ready");
    expect(await client.client("INFO")).toMatch(/name=shop .*db=1/);
    expect(client.options).toMatchObject({ connectTimeout: 30_000, keepAlive: 1000 });
  });

  it("is never ready for a database that does not exist, and says why", async () => {
    const client = connect("/2");
    const causes = new Set<string>();
    client.on("error", (error) => causes.add(error.message));
    for (const _ of [1, 2]) expect(await whenReady(client, 60_000)).toBe(false);
    await expect(client.set("a", "b")).rejects.toThrow();
    expect([...causes]).toEqual([expect.stringContaining("refuses database 2")]);
  });
});
