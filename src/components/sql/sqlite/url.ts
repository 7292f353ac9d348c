import { parseSqliteUrl } from "../../../config/sqlite-url.js";
import { UrlError, UrlParameters } from "../url-parameters.js";

const BUSY_TIMEOUT_MS = 20_000;

/** The flags of sqlite3_open_v2, which `open_mode` adds up. */
const OPEN = { readWrite: 0x2, create: 0x4, harmless: 0x1 | 0x40 | 0x8000 | 0x10000 | 0x20000 | 0x40000 };

const SWITCH = ["true", "false", "on", "off", "yes", "no", "1", "0"];

/** Those that JDBC's driver takes from a URL, in the order in which they must be set. SQLite ignores a mistyped word. */
const PRAGMAS: Record<string, readonly string[] | RegExp> = {
  page_size: /^\d+$/,
  encoding: /^'?utf-?(?:8|16|16le|16be)'?$/i,
  auto_vacuum: ["none", "full", "incremental", "0", "1", "2"],
  locking_mode: ["normal"],
  journal_mode: ["delete", "truncate", "persist", "memory", "wal", "off"],
  synchronous: ["off", "normal", "full", "extra", "0", "1", "2", "3"],
  temp_store: ["default", "file", "memory", "0", "1", "2"],
  application_id: /^-?\d+$/,
  cache_size: /^-?\d+$/,
  journal_size_limit: /^-?\d+$/,
  max_page_count: /^\d+$/,
  mmap_size: /^\d+$/,
  user_version: /^-?\d+$/,
  wal_autocheckpoint: /^-?\d+$/,
  case_sensitive_like: SWITCH,
  defer_foreign_keys: SWITCH,
  foreign_keys: SWITCH,
  legacy_alter_table: SWITCH,
  query_only: SWITCH,
  recursive_triggers: SWITCH,
  reverse_unordered_selects: SWITCH,
  secure_delete: [...SWITCH, "fast"],
};

/** They tune Java's driver, concern calls of it that a site cannot make, or only allow what Imago does not do. */
const TUNING = `cache date_class date_precision date_string_format default_cache_size enable_load_extension
  jdbc.explicit_readonly jdbc.get_generated_keys legacy_file_format psow read_uncommitted shared_cache
  transaction_mode`.split(/\s+/);

export interface OpenSettings {
  readonly readonly: boolean;
  readonly fileMustExist: boolean;
  readonly busyTimeoutMs: number;
  /** Each as `name = value`. */
  readonly pragmas: readonly string[];
}

/** What a dburl asks for, besides its file. Throws `UrlError`. */
export function openSettingsOf(dburl: string): OpenSettings {
  const url = parseSqliteUrl(dburl);
  if (!url || url.isForeign) throw new UrlError("the dburl must name a file of this machine: jdbc:sqlite:FILE.");
  const parameters = new UrlParameters(url.query);
  const mode = parameters.oneOf("mode", ["ro", "rw", "rwc", "memory"]);
  const flags = parameters.count("open_mode") ?? OPEN.readWrite | OPEN.create;
  if (flags & ~(OPEN.readWrite | OPEN.create | OPEN.harmless)) {
    throw new UrlError("the dburl's open_mode has a flag that Imago cannot set. Use mode=ro, rw or rwc.");
  }
  const isImmutable = /^(?:true|on|yes|1)$/.test(parameters.oneOf("immutable", SWITCH) ?? "");
  const readonly = isImmutable || mode === "ro" || !(flags & OPEN.readWrite);
  const settings = {
    readonly,
    fileMustExist: readonly || mode === "rw" || !(flags & OPEN.create),
    busyTimeoutMs: parameters.count("busy_timeout") ?? BUSY_TIMEOUT_MS,
    // Unlike better-sqlite3, SQLite and JDBC's driver leave foreign keys off. A commit is to outlast a power cut.
    pragmas: ["foreign_keys = off", "synchronous = extra", ...pragmasOf(parameters)],
  };
  parameters.refuseUnread(TUNING);
  return settings;
}

function* pragmasOf(parameters: UrlParameters): Generator<string> {
  for (const [name, form] of Object.entries(PRAGMAS)) {
    const value = form instanceof RegExp ? parameters.text(name)?.trim() : parameters.oneOf(name, form);
    if (value === undefined) continue;
    if (form instanceof RegExp && !form.test(value))
      throw new UrlError(`the dburl's ${name} is not one that SQLite takes.`);
    yield `${name} = '${value.replaceAll("'", "")}'`;
  }
}
