import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { Program } from "./program.js";

/** Each write is on the disk before it is answered, as the queue's guarantee needs. */
const DURABLE = ["--appendonly", "yes", "--appendfsync", "always", "--maxmemory-policy", "noeviction"];

export function findRedis() {
  return ["redis-server", "valkey-server"].find((command) => !spawnSync(command, ["--version"]).error);
}

/** Lends `use` a new Redis on loopback, with its files in `folder`. */
export async function withRedis({ folder, signal }, use) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const place = ["--bind", "127.0.0.1", "--port", String(port), "--dir", folder];
  const program = new Program(findRedis(), [...place, "--save", "", ...DURABLE], signal);
  try {
    await program.started(/Ready to accept connections/);
    return await use({ url: `redis://127.0.0.1:${port}`, program });
  } finally {
    await program.stop();
  }
}
