import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findProgram } from "./needs.js";
import { freePort } from "./ports.js";

/** For `lacks("Redis", redisServer)`. */
export const redisServer = findProgram("redis-server") ?? findProgram("valkey-server");

/** What docs/deployment.md asks for. */
const DURABLE = ["--appendonly", "yes", "--appendfsync", "always", "--maxmemory-policy", "noeviction"];

/** A real server in a temporary folder, on loopback. */
export async function startRedis(...settings: string[]) {
  const folder = mkdtempSync(join(tmpdir(), "imago-redis-"));
  const port = await freePort();
  let server;
  let exited;

  /** After `kill`, it comes back on the same port with the same files. */
  async function start() {
    const address = ["--bind", "127.0.0.1", "--port", String(port), "--dir", folder];
    server = spawn(redisServer, [...address, "--save", "", ...DURABLE, ...settings]);
    exited = once(server, "exit");
    await new Promise<void>((resolve, reject) => {
      let log = "";
      server.stdout.on("data", (chunk) => {
        log += chunk;
        if (log.includes("Ready to accept connections")) resolve();
      });
      server.on("exit", () => reject(new Error(`Redis did not start:\n${log}`)));
    });
  }

  async function kill() {
    server.kill("SIGKILL");
    await exited;
  }

  await start();
  return {
    url: `redis://127.0.0.1:${port}`,
    port,
    start,
    kill,
    /** It keeps its connections, and answers nothing until `thaw`. */
    freeze: () => void server.kill("SIGSTOP"),
    thaw: () => void server.kill("SIGCONT"),
    async stop() {
      await kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
