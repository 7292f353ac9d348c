import { createPrivateKey } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { rootCertificates } from "node:tls";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { findProgram, lacks } from "../../support/needs.js";
import { initdb, startPostgres } from "../../support/postgres.js";
import { database, dataSource } from "./fixture.js";

describe.skipIf(lacks("PostgreSQL", initdb) || lacks("OpenSSL", findProgram("openssl")))("PostgreSQL with TLS", () => {
  let server: Awaited<ReturnType<typeof startPostgres>>;

  beforeAll(async () => {
    server = await startPostgres({ tls: true });
    writeFileSync(`${server.certificate}.other`, rootCertificates[0]);
    const key = createPrivateKey(readFileSync(server.key));
    writeFileSync(`${server.key}.pk8`, key.export({ format: "der", type: "pkcs8" }));
  });
  afterAll(() => server.stop());

  it.each([
    ["", "true"],
    ["sslmode=disable", "false"],
    ["sslmode=allow", "false"],
    ["sslMode=REQUIRE", "true"],
    ["ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory", "true"],
    ["sslmode=verify-ca&sslrootcert=CERT", "true"],
    ["sslmode=require&sslcert=CERT&sslkey=KEY", "true/CN=db.test"],
    ["sslmode=require&sslcert=CERT&sslkey=KEY.pk8", "true/CN=db.test"],
    ["ssl=true", "refused"],
    ["sslmode=verify-ca&sslrootcert=CERT.other", "refused"],
    ["sslmode=require&sslrootcert=CERT.other", "refused"],
    ["sslmode=verify-full&sslrootcert=CERT", "refused"],
  ])("with ?%s, encryption is %s", async (parameters, outcome) => {
    const { user, password, certificate, key } = server;
    const url = `${server.url}?${parameters.replace(/CERT|KEY/g, (name) => (name === "KEY" ? key : certificate))}`;
    const sql = "select ssl, client_dn from pg_stat_ssl where pid = pg_backend_pid()";
    const seen = (await database(dataSource({ url, user, password })).values(sql)).join("");
    expect(seen.includes("could not be made") ? "refused" : seen).toBe(outcome);
  });
});
