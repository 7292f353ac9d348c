import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const CLI = join(import.meta.dirname, "../../dist/cli.js");

export type Server = Awaited<ReturnType<typeof startServer>>;

/** The built command, serving a copy of root/ on a free port. */
export async function startServer() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "imago-conformance-")));
  cpSync(join(import.meta.dirname, "root"), folder, { recursive: true });
  const child = spawn(process.execPath, [CLI, "serve", folder, "--port", "0"], { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit").then(() => rmSync(folder, { recursive: true, force: true }));
  const log: string[] = [];
  const port = await new Promise<number>((resolve, reject) => {
    const lines = createInterface(child.stderr);
    lines.on("line", (line) => {
      log.push(line);
      const listening = /listening on http:\/\/127\.0\.0\.1:(\d+)/.exec(line);
      if (listening) resolve(Number(listening[1]));
    });
    lines.on("close", () => reject(new Error(`the server did not start:\n${log.join("\n")}`)));
  });
  return {
    folder,
    port,
    log,
    async stop() {
      child.kill();
      await exited;
    },
  };
}
