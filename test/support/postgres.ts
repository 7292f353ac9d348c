import { execFileSync } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { launchServer } from "./launch.js";
import { findProgram } from "./needs.js";
import { freePort } from "./ports.js";

const DEBIAN_FOLDER = "/usr/lib/postgresql";
const versions = existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER) : [];

/** For `lacks("PostgreSQL", initdb)`. */
export const initdb = findProgram(
  "initdb",
  versions.map((version) => join(DEBIAN_FOLDER, version, "bin")),
);

/** For `lacks("PgBouncer", pgbouncer)`. */
export const pgbouncer = findProgram("pgbouncer", ["/usr/sbin"]);

/** PostgreSQL refuses to run as root. */
function serverAccount() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (option: string) => Number(execFileSync("id", [option, "postgres"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

/** A real server in a temporary folder, on loopback. With `tls`, it has a certificate for db.test, signed by itself. */
export async function startPostgres({ tls = false } = {}) {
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
  if (tls) {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "data/server.key"];
    const request = ["req", "-x509", ...key, "-subj", "/CN=db.test", "-out", "data/server.crt"];
    execFileSync("openssl", request, { ...options, stdio: "ignore" });
    address.push("-l", "-c", "ssl_ca_file=server.crt");
  }
  const postgres = join(dirname(initdb), "postgres");
  const launch = () => launchServer(postgres, ["-D", "data", "-F", ...address], options, "ready to accept connections");
  const poolers = [];
  let halt = await launch();
  return {
    url: `jdbc:postgresql://127.0.0.1:${port}/postgres`,
    port,
    user,
    password,
    certificate: join(folder, "data/server.crt"),
    key: join(folder, "data/server.key"),
    /** Puts PgBouncer in front, in transaction mode, and gives its URL. It lends its sessions in turn. */
    async pooledUrl() {
      const poolerPort = await freePort();
      const settings = `[databases]
        * = host=127.0.0.1 port=${port} user=${user} password=${password}
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = ${poolerPort}
        unix_socket_dir =
        auth_type = any
        pool_mode = transaction
        server_round_robin = 1`;
      writeFileSync(join(folder, "pooler.ini"), settings.replace(/^ +/gm, ""));
      poolers.push(await launchServer(pgbouncer, ["pooler.ini"], options, "process up"));
      return `jdbc:postgresql://127.0.0.1:${poolerPort}/postgres`;
    },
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
      for (const haltPooler of poolers) await haltPooler("SIGKILL");
      await halt("SIGQUIT");
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
