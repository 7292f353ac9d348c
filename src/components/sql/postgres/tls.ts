import { createPrivateKey } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import pg from "pg";
import { messageOf } from "../../../base/errors.js";
import { UrlError, type UrlParameters } from "../url-parameters.js";

const MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"] as const;
const LIBPQ = "org.postgresql.ssl.LibPQFactory";
const TRUSTING = "org.postgresql.ssl.NonValidatingFactory";
const SYSTEM = "org.postgresql.ssl.DefaultJavaSSLFactory";
/** pg_hba.conf has no line for a connection of this kind. */
const NOT_AUTHORIZED = "28000";

/** The ways to connect that the URL allows, best first. False is without TLS. */
export function tlsChoices(parameters: UrlParameters): (ConnectionOptions | false)[] {
  const factory = parameters.oneOf("sslfactory", [LIBPQ, TRUSTING, SYSTEM]) ?? LIBPQ;
  const ssl = parameters.flag("ssl");
  const whenOn = factory === TRUSTING ? "require" : "verify-full";
  const mode = parameters.oneOf("sslmode", MODES) ?? (ssl === undefined ? "prefer" : ssl ? whenOn : "disable");
  const [root, cert, key, passphrase] = ["sslrootcert", "sslcert", "sslkey", "sslpassword"].map(
    (name) => parameters.text(name) || undefined,
  );
  if (mode === "disable") return [false];

  const verifies = mode.startsWith("verify") || root !== undefined || factory === SYSTEM;
  const usualRoot = join(homedir(), ".postgresql", "root.crt");
  const rootFile = root ?? (verifies && factory === LIBPQ && existsSync(usualRoot) ? usualRoot : undefined);
  const tls: ConnectionOptions = { rejectUnauthorized: verifies };
  try {
    if (rootFile) tls.ca = readFileSync(rootFile);
    if (cert) tls.cert = readFileSync(cert);
    if (key) Object.assign(tls, clientKey(key, passphrase));
  } catch (thrown) {
    throw new UrlError(`the dburl's sslrootcert, sslcert or sslkey cannot be read: ${messageOf(thrown)}.`);
  }
  // Anyone can get a certificate from a public authority, so without a root of the site's the name must match.
  if (rootFile && mode !== "verify-full") tls.checkServerIdentity = () => undefined;
  if (mode === "allow") return [false, tls];
  return mode === "prefer" ? [tls, false] : [tls];
}

/** Whether the server has turned a connection away for having TLS, or for lacking it. */
export function refusesChoice(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return error.code === NOT_AUTHORIZED;
  return messageOf(error) === "The server does not support SSL connections";
}

function clientKey(file: string, passphrase: string | undefined): ConnectionOptions {
  const bytes = readFileSync(file);
  if (/\.(?:p12|pfx)$/i.test(file)) return { pfx: bytes, passphrase };
  const format = bytes.includes("-----BEGIN") ? "pem" : "der";
  const key = createPrivateKey({ key: bytes, format, type: "pkcs8", passphrase });
  return { key: key.export({ format: "pem", type: "pkcs8" }) };
}
