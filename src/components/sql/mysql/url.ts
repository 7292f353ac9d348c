import { readFileSync } from "node:fs";
import type { ConnectionOptions, SslOptions } from "mysql2";
import { messageOf } from "../../../base/errors.js";
import type { DataSourceSettings } from "../../../config/settings.js";
import { UrlError, UrlParameters } from "../url-parameters.js";
import type { Spelling } from "./values.js";

const CONNECT_TIMEOUT_MS = 10_000;

/** They only tune Java's driver. Text always travels as UTF-8, dates in no zone, and a lost connection is replaced. */
const TUNING = `alwaysSendSetIsolation autoReconnect autoReconnectForPools cacheCallableStmts cachePrepStmts
  cacheResultSetMetadata cacheServerConfiguration characterEncoding characterSetResults connectionTimeZone
  defaultFetchSize dontTrackOpenResources dumpQueriesOnException elideSetAutoCommits emulateLocators failOverReadOnly
  initialTimeout logger logSlowQueries maintainTimeStats maxAllowedPacket maxReconnects noAccessToProcedureBodies
  nullCatalogMeansCurrent nullNamePatternMatchesAll pinGlobalTxToPhysicalConnection prepStmtCacheSize
  prepStmtCacheSqlLimit profileSQL relaxAutoCommit rewriteBatchedStatements serverTimezone tcpKeepAlive tcpNoDelay
  useCursorFetch useFastDateParsing useInformationSchema useJDBCCompliantTimezoneShift useLegacyDatetimeCode
  useLocalSessionState useLocalTransactionState useOldAliasMetadataBehavior useServerPrepStmts useTimezone
  useUnicode allowMultiQueries`.split(/\s+/);

const TLS_MODES = {
  disabled: "off",
  disable: "off",
  preferred: "preferred",
  required: "required",
  trust: "required",
  verify_ca: "authority",
  "verify-ca": "authority",
  verify_identity: "identity",
  "verify-full": "identity",
} as const;

const ZERO_DATES = { exception: "exception", convertToNull: "null", convert_to_null: "null", round: "round" } as const;

/** What a dburl asks for. */
export interface Target {
  /** The ways to connect, best first. */
  readonly choices: readonly ConnectionOptions[];
  readonly spelling: Spelling;
  /** The assignments that give a session its settings. */
  readonly settings: readonly string[];
  readonly socketTimeoutMs: number | undefined;
}

/** Reads jdbc:mysql://HOST:PORT/DATABASE?PARAMETERS, or the same for mariadb. Throws `UrlError`. */
export function targetOf(source: DataSourceSettings): Target {
  const [address, ...query] = source.url.slice("jdbc:".length).split("?");
  const url = URL.parse(address);
  if (!url || !/^\w+:\/\/[^@,;=]*$/.test(address)) {
    throw new UrlError("the dburl must be jdbc:mysql://HOST:PORT/DATABASE, with one host and no login before it.");
  }
  const isMariadb = url.protocol === "mariadb:";
  const parameters = new UrlParameters(query.join("?"));
  const options: ConnectionOptions & { allowPublicKeyRetrieval?: boolean } = {
    host: url.hostname.replace(/^\[|\]$/g, "") || "localhost",
    port: Number(url.port || 3306),
    database: decodeURIComponent(url.pathname.slice(1)),
    user: parameters.text("user") ?? source.user,
    password: parameters.text("password") ?? source.password,
    connectTimeout: parameters.count("connectTimeout") ?? CONNECT_TIMEOUT_MS,
    compress: parameters.flag("useCompression"),
    allowPublicKeyRetrieval: parameters.flag("allowPublicKeyRetrieval") ?? false,
    charset: "UTF8MB4_GENERAL_CI",
    // With SESSION_TRACK, the driver would follow SET NAMES out of UTF-8.
    flags: ["-LOCAL_FILES", "-IGNORE_SPACE", "-SESSION_TRACK"],
  };
  if (parameters.flag("useAffectedRows")) options.flags?.push("-FOUND_ROWS");
  for (const name of ["allowLoadLocalInfile", "allowLocalInfile"]) parameters.oneOf(name, ["false"]);
  const target = {
    choices: tlsChoices(parameters, isMariadb).map((ssl) => ({ ...options, ssl })),
    spelling: {
      tinyInt1isBit: parameters.flag("tinyInt1isBit") ?? true,
      yearIsDateType: parameters.flag("yearIsDateType") ?? true,
      zeroDates: choice(parameters, "zeroDateTimeBehavior", ZERO_DATES) ?? (isMariadb ? "null" : "exception"),
    },
    settings: settingsOf(parameters),
    socketTimeoutMs: parameters.count("socketTimeout") || undefined,
  };
  parameters.refuseUnread(TUNING);
  return target;
}

function choice<Meaning>(
  parameters: UrlParameters,
  name: string,
  meanings: Readonly<Record<string, Meaning>>,
): Meaning | undefined {
  const word = parameters.oneOf(name, Object.keys(meanings));
  return word === undefined ? undefined : meanings[word];
}

function settingsOf(parameters: UrlParameters): string[] {
  const collation = parameters.text("connectionCollation")?.replace(/^utf8(?:mb3)?_/i, "utf8mb4_");
  if (collation && !/^\w+$/.test(collation)) throw new UrlError("the dburl's connectionCollation must be a name.");
  const isStrict = parameters.flag("jdbcCompliantTruncation") ?? true;
  return [
    "autocommit = 1",
    collation && `collation_connection = ${collation}`,
    isStrict && "sql_mode = concat_ws(',', nullif(@@sql_mode, ''), 'STRICT_TRANS_TABLES')",
    parameters.text("sessionVariables"),
  ].filter((each): each is string => Boolean(each));
}

/** Undefined is without TLS. */
function tlsChoices(parameters: UrlParameters, isMariadb: boolean): (SslOptions | undefined)[] {
  const [isUsed, isRequired, verifies, trusts] = [
    "useSSL",
    "requireSSL",
    "verifyServerCertificate",
    "trustServerCertificate",
  ].map((name) => parameters.flag(name));
  const root = parameters.text("serverSslCert");
  const whenChecked = isMariadb ? "identity" : "authority";
  const isChecked = verifies ?? (root !== undefined || (isMariadb && isUsed && !trusts));
  const whenOn = isChecked ? whenChecked : isUsed || isRequired ? "required" : "preferred";
  const mode = choice(parameters, "sslMode", TLS_MODES) ?? (isUsed === false ? "off" : whenOn);
  if (mode === "off") return [undefined];

  const tls: SslOptions = {
    rejectUnauthorized: mode === "authority" || mode === "identity",
    // Anyone can get a certificate from a public authority, so without a root of the site's the name must match.
    verifyIdentity: mode === "identity" || (mode === "authority" && !root),
  };
  try {
    if (root) tls.ca = readFileSync(root);
  } catch (thrown) {
    throw new UrlError(`the dburl's serverSslCert cannot be read: ${messageOf(thrown)}.`);
  }
  return mode === "preferred" ? [tls, undefined] : [tls];
}
