import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { launchServer } from "./launch.js";
import { findProgram } from "./needs.js";
import { freePort } from "./ports.js";

/** For `lacks("MariaDB", mariadbd)`. */
export const mariadbd = findProgram("mariadbd", ["/usr/sbin"]);

/** A real server in a temporary folder, on loopback. With `tls`, it has a certificate for db.test, signed by itself. */
export async function startMariadb({ tls = false } = {}) {
  if (mariadbd === undefined) throw new Error("MariaDB is not installed");
  const [user, password] = ["keeper", "tea-for-two"];
  const folder = mkdtempSync(join(tmpdir(), "imago-mariadb-"));
  const run = (program: string, args: string[]) => promisify(execFile)(program, args, { cwd: folder });
  const inFolder = (name: string) => join(folder, name);
  mkdirSync(inFolder("tmp"));
  const layout = ["--no-defaults", `--datadir=${inFolder("data")}`, `--tmpdir=${inFolder("tmp")}`];
  layout.push("--innodb-log-file-size=4M", "--innodb-flush-log-at-trx-commit=0", "--debug-no-sync");
  await run("mariadb-install-db", [...layout, "--skip-test-db", "--skip-name-resolve"]);

  const account = `${user}@'127.0.0.1'`;
  const setUp = `CREATE DATABASE shop; CREATE USER ${account} IDENTIFIED BY '${password}';
    GRANT ALL ON *.* TO ${account} WITH GRANT OPTION;`;
  writeFileSync(inFolder("init.sql"), setUp.replace(/; */g, ";\n"));
  const port = await freePort();
  const args = [...layout, `--user=${userInfo().username}`, `--init-file=${inFolder("init.sql")}`];
  args.push("--bind-address=127.0.0.1", `--port=${port}`, `--socket=${inFolder("socket")}`, "--skip-name-resolve");
  args.push("--character-set-server=utf8mb4");
  const certificate = inFolder("server.crt");
  if (tls) {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "server.key"];
    await run("openssl", ["req", "-x509", ...key, "-subj", "/CN=db.test", "-out", certificate]);
    args.push(`--ssl-cert=${certificate}`, `--ssl-key=${inFolder("server.key")}`);
  }
  const halt = await launchServer(mariadbd, args, { cwd: folder }, "ready for connections");
  return {
    url: `jdbc:mysql://127.0.0.1:${port}/shop`,
    user,
    password,
    certificate,
    async stop() {
      await halt("SIGKILL");
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
