import { type Redis, ReplyError } from "ioredis";

const LOST = "an accepted publication can be lost";

/** For each setting: the value that the guarantees need, and what may happen without it. */
const NEEDS = {
  appendonly: ["yes", `${LOST} when Redis stops`],
  appendfsync: ["always", `${LOST} when Redis or its machine crashes`],
  "no-appendfsync-on-rewrite": ["no", `${LOST} when Redis's machine crashes`],
  "maxmemory-policy": ["noeviction", "jobs, their locks or outputs can be evicted when memory is short"],
};

/** A sentence for each setting of Redis that is known to be unsafe for the queue. */
export async function durabilityProblems(client: Redis, address: string): Promise<string[]> {
  const settings = await settingsOf(client);
  // Without the file, it does not matter how it is synced.
  if (settings.get("appendonly") === "no") settings.delete("appendfsync");
  return Object.entries(NEEDS).flatMap(([name, [needed, risk]]) => {
    const value = settings.get(name) ?? needed;
    return value === needed ? [] : `Redis at ${address} has ${name} ${value}, so ${risk}. Set ${name} ${needed}.`;
  });
}

/** Hosted servers often refuse CONFIG. INFO tells the two settings that matter most. */
async function settingsOf(client: Redis): Promise<Map<string, string | undefined>> {
  const [info, ...syncing] = await Promise.all([
    client.info().catch(ifRefused("")),
    client.config("GET", "appendfsync").catch(ifRefused([])),
    client.config("GET", "no-appendfsync-on-rewrite").catch(ifRefused([])),
  ]);
  const appends = /^aof_enabled:(\d)/m.exec(info)?.[1];
  return new Map([
    ["appendonly", appends && (appends === "1" ? "yes" : "no")],
    ["maxmemory-policy", /^maxmemory_policy:(\S+)/m.exec(info)?.[1]],
    ...syncing.map(([name = "", value]) => [name, value] as const),
  ]);
}

function ifRefused<T>(fallback: T): (error: Error) => T {
  return (error) => {
    if (!(error instanceof ReplyError)) throw error;
    return fallback;
  };
}
