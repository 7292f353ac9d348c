import type { ClientConfig } from "pg";
import type { DataSourceSettings } from "../../../config/settings.js";
import { UrlError, UrlParameters } from "../url-parameters.js";
import { tlsChoices } from "./tls.js";

const CONNECT_TIMEOUT_S = 10;

/** They change no result and guard nothing. `prepareThreshold` is among them since no statement is left prepared. */
const TUNING = `adaptiveFetch adaptiveFetchMaximum adaptiveFetchMinimum allowEncodingChanges assumeMinServerVersion
  autoReconnect binaryTransfer binaryTransferDisable binaryTransferEnable cancelSignalTimeout characterEncoding charSet
  classLoaderStrategy cleanupSavepoints compatible convertBooleanToNumeric databaseMetadataCacheFields
  databaseMetadataCacheFieldsMiB defaultRowFetchSize disableColumnSanitiser flushCacheOnDdl groupStartupParameters gsslib
  gssResponseTimeout hideUnprivilegedObjects hostRecheckSeconds jaasLogin loadBalanceHosts loggerFile loggerLevel loglevel
  logServerErrorDetail logUnclosedConnections maxResultBuffer maxSendBufferSize pemKeyAlgorithm preferQueryMode
  preparedStatementCacheQueries preparedStatementCacheSizeMiB prepareThreshold protocolVersion quoteReturningIdentifiers
  receiveBufferSize reWriteBatchedInserts reWriteBatchedInsertsSize sendBufferSize sslResponseTimeout stringtype
  tcpNoDelay unknownLength useUnicode`.split(/\s+/);

const ANY_SERVER = ["any", "preferPrimary", "preferSecondary", "preferSlave"] as const;

/** What a dburl asks for. */
export interface Target {
  /** The ways to connect, best first. */
  readonly choices: readonly ClientConfig[];
  /** To be set once connected, since a pooler refuses or drops those that come with the login. */
  readonly settings: ReadonlyMap<string, string>;
  /** Whether the server must be one that takes writes, or one that does not. */
  readonly isPrimary: boolean | undefined;
}

/** Reads jdbc:postgresql://HOST:PORT/DATABASE?PARAMETERS, or jdbc:postgresql:DATABASE. Throws `UrlError`. */
export function targetOf(source: DataSourceSettings): Target {
  // Split here, since to JDBC a "#" in a password is no fragment.
  const [address, ...query] = source.url.slice("jdbc:".length).split("?");
  const url = URL.parse(address);
  if (!url || url.username || url.password || url.hostname.includes(",")) {
    throw new UrlError("the dburl must be jdbc:postgresql://HOST:PORT/DATABASE, with one host and no login before it.");
  }
  const parameters = new UrlParameters(query.join("?"));
  const connectTimeout = parameters.count("connectTimeout") ?? CONNECT_TIMEOUT_S;
  const config: ClientConfig = {
    host: url.hostname.replace(/^\[|\]$/g, "") || "localhost",
    port: Number(url.port || 5432),
    database: decodeURIComponent(url.pathname.replace(/^\//, "")),
    user: parameters.text("user") ?? source.user,
    password: parameters.text("password") ?? source.password,
    application_name: parameters.text("ApplicationName") ?? "imago",
    connectionTimeoutMillis: 1000 * (parameters.count("loginTimeout") || connectTimeout),
    query_timeout: 1000 * (parameters.count("socketTimeout") ?? 0),
    keepAlive: parameters.flag("tcpKeepAlive"),
    enableChannelBinding: parameters.oneOf("channelBinding", ["disable", "prefer"]) === "prefer",
    sslnegotiation: parameters.oneOf("sslNegotiation", ["postgres", "direct"]),
  };
  parameters.oneOf("autosave", ["never", "conservative"]);
  parameters.oneOf("escapeSyntaxCallMode", ["select"]);
  parameters.oneOf("gssEncMode", ["disable", "allow", "prefer"]);
  const type =
    parameters.oneOf("targetServerType", [...ANY_SERVER, "primary", "master", "secondary", "slave"]) ?? "any";
  const target = {
    choices: tlsChoices(parameters).map((ssl) => ({ ...config, ssl })),
    settings: settingsOf(parameters),
    isPrimary: ANY_SERVER.some((each) => each === type) ? undefined : type === "primary" || type === "master",
  };
  parameters.refuseUnread(TUNING);
  return target;
}

function settingsOf(parameters: UrlParameters): Map<string, string> {
  const settings = new Map(settingsInOptions(parameters.text("options") ?? ""));
  const schema = parameters.text("currentSchema");
  if (schema) settings.set("search_path", schema);
  const timeout = parameters.count("queryTimeout");
  if (timeout) settings.set("statement_timeout", `${timeout}s`);
  const mode = parameters.oneOf("readOnlyMode", ["ignore", "transaction", "always"]);
  if (parameters.flag("readOnly") && mode !== "ignore") settings.set("default_transaction_read_only", "on");
  return settings;
}

/** As the server reads them: `-c name=value` or `--name=value`, where a backslash escapes a space. */
function* settingsInOptions(options: string): Generator<[string, string]> {
  const option = /\s*(?:-c\s*|--)([\w.-]+)=((?:\\[^]|[^\s\\])*)\s*/gy;
  if (options.replace(option, "").trim()) throw new UrlError('the dburl\'s options must each be "-c NAME=VALUE".');
  for (const [, name, value] of options.matchAll(option)) {
    yield [name.replaceAll("-", "_").toLowerCase(), value.replace(/\\([^])/g, "$1")];
  }
}
