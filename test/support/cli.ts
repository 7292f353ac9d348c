import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { whenDone } from "./lifetime.js";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

export function imago(...args: string[]) {
  return spawnSync(process.execPath, [CLI, ...args], { encoding: "utf8" });
}

/** `imago serve` on a free loopback port, killed when the test ends. */
export async function serving(folder: string, ...args: string[]) {
  const child = spawn(process.execPath, [CLI, "serve", folder, "--port", "0", ...args]);
  whenDone(() => void child.kill("SIGKILL"));
  const log: string[] = [];
  const lines = createInterface(child.stderr);
  lines.on("line", (line) => log.push(line.startsWith("{") ? JSON.parse(line).msg : line));
  const address = () => log.map((line) => /^listening on http:\/\/[\d.]+:(\d+)/.exec(line)).find(Boolean);
  while (!address()) await once(lines, "line");
  const port = Number(address()?.[1]);
  return {
    child,
    log,
    port,
    get: (path: string, options = {}, body?: string | Buffer) => send(port, path, options, body),
  };
}

/** Sends the path as it is, where fetch would tidy it. */
async function send(port: number, path: string, options: object, body?: string | Buffer) {
  const [response] = await once(
    request({ host: "127.0.0.1", port, path, agent: false, ...options }).end(body),
    "response",
  );
  const bytes = Buffer.concat(await response.toArray());
  return { status: response.statusCode, headers: response.headers, bytes, text: bytes.toString() };
}
