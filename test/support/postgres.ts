import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { findProgram } from "./needs.js";
import { freePort } from "./ports.js";

const DEBIAN_FOLDER = "/usr/lib/postgresql";
const versions = existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER) : [];

/** For `lacks("PostgreSQL", initdb)`. */
export const initdb = findProgram(
  "initdb",
  versions.map((version) => join(DEBIAN_FOLDER, version, "bin")),
);

/** PostgreSQL refuses to run as root. */
function serverAccount() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (option: string) => Number(execFileSync("id", [option, "postgres"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

/** A real server in a temporary folder, on loopback. */
export async function startPostgres() {
  if (initdb === undefined) throw new Error("PostgreSQL is not installed");
  const [user, password] = ["keeper", "tea-for-two"];
  const folder = mkdtempSync(join(tmpdir(), "imago-postgres-"));
  const account = serverAccount();
  if (account) chownSync(folder, account.uid, account.gid);
  const options = { cwd: folder, ...account };
  writeFileSync(join(folder, "password"), password);
  const layout = ["-D", "data", "-E", "UTF8", "--no-locale", "--no-sync"];
  execFileSync(initdb, [...layout, "-U", user, "-A", "password", "--pwfile=password"], options);

  const port = await freePort();
  const address = ["-h", "127.0.0.1", "-p", String(port), "-k", ""];
  const launch = async () => {
    const server = spawn(join(dirname(initdb), "postgres"), ["-D", "data", "-F", ...address], options);
    const exited = once(server, "exit");
    await new Promise<void>((resolve, reject) => {
      let log = "";
      server.stderr.on("data", (chunk) => {
        log += chunk;
        if (log.includes("ready to accept connections")) resolve();
      });
      server.on("exit", () => reject(new Error(`PostgreSQL did not start:\n${log}`)));
    });
    return (signal: NodeJS.Signals) => {
      server.kill(signal);
      return exited;
    };
  };
  let halt = await launch();
  return {
    url: `jdbc:postgresql://127.0.0.1:${port}/postgres`,
    port,
    user,
    password,
    /** Shuts it down for the length of the work, and starts it again with its data. */
    async whileDown(work: () => unknown) {
      await halt("SIGINT");
      try {
        await work();
      } finally {
        halt = await launch();
      }
    },
    async stop() {
      await halt("SIGQUIT");
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
