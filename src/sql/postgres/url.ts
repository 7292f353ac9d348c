import type { ClientConfig } from "pg";
import type { DataSourceSettings } from "../../config/settings.js";

const CONNECT_TIMEOUT_S = 10;

/** Reads jdbc:postgresql://HOST:PORT/DATABASE?SETTINGS, or jdbc:postgresql:DATABASE. */
export function clientConfig(source: DataSourceSettings): ClientConfig {
  const url = new URL(source.url.slice("jdbc:".length));
  const settings = url.searchParams;
  const schema = settings.get("currentSchema");
  return {
    host: url.hostname.replace(/^\[|\]$/g, "") || "localhost",
    port: Number(url.port || 5432),
    database: decodeURIComponent(url.pathname.replace(/^\//, "")),
    user: settings.get("user") ?? source.user,
    password: settings.get("password") ?? source.password,
    ssl: tlsOptions(settings),
    application_name: settings.get("ApplicationName") ?? "imago",
    connectionTimeoutMillis: 1000 * Number(settings.get("connectTimeout") ?? CONNECT_TIMEOUT_S),
    options: [settings.get("options"), schema && `-c search_path=${schema.replace(/[\\ ]/g, "\\$&")}`].join(" ").trim(),
  };
}

/** As in JDBC, `require` encrypts without checking the certificate, and `ssl=true` checks it. */
function tlsOptions(settings: URLSearchParams): ClientConfig["ssl"] {
  const mode = settings.get("sslmode");
  if (mode === "require") return { rejectUnauthorized: false };
  return mode === null ? settings.has("ssl") && settings.get("ssl") !== "false" : mode.startsWith("verify");
}
