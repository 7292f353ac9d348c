import { resolve } from "node:path";
import { ImagoError } from "../../base/errors.js";
import { type Configuration, childrenNamed } from "../../config/configuration.js";
import type { DataSourceSettings, SiteSettings } from "../../config/settings.js";

/** PostgreSQL cuts a longer name short. */
export const LONGEST_NAME_BYTES = 63;
const DEFAULT_CONNECTIONS = 4;
const POSTGRES_URL = /^jdbc:postgresql:/i;

/** A `<mirror>` element of cocoon.xconf. */
export interface MirrorSettings {
  readonly collection: string;
  readonly source: DataSourceSettings;
  readonly table: string;
}

/** Where records are kept in PostgreSQL. */
export interface RecordDatabase {
  readonly source: DataSourceSettings;
  /** Without it, the current schema of the data source. */
  readonly schema?: string;
  /** The most that one thread has for reading, and again for writing. */
  readonly connections: number;
}

export interface RecordSettings {
  /** Without it, the records are in the state folder. */
  readonly database?: RecordDatabase;
  /** The paths of the modules that listen. */
  readonly listeners: readonly string[];
  readonly mirrors: readonly MirrorSettings[];
  /** Whether a listener may want to know that a record was read. */
  readonly hearsReads: boolean;
}

export function recordSettingsOf({ features }: Partial<Pick<SiteSettings, "features">>): RecordSettings {
  return (features?.records as RecordSettings | undefined) ?? { listeners: [], mirrors: [], hearsReads: false };
}

/** Reads the `<records>` of cocoon.xconf. */
export function readRecordSettings(
  xconf: Configuration | undefined,
  { root, dataSources: sources }: Pick<SiteSettings, "root" | "dataSources">,
  programHearsReads: boolean,
): RecordSettings {
  const listeners: string[] = [];
  const mirrors: MirrorSettings[] = [];
  const sections = childrenNamed(xconf, "records");
  for (const element of sections.flatMap((section) => section.children)) {
    if (element.name === "listener") listeners.push(resolve(root, required(element, "src")));
    else if (element.name === "mirror") mirrors.push(mirrorOf(element, sources, mirrors));
    else throw mistake(`<records> takes <listener> and <mirror>, and not <${element.name}>.`);
  }
  const databases = sections.flatMap((section) => recordDatabaseOf(section, sources) ?? []);
  if (databases.length > 1) throw mistake("more than one <records> names a data source. Keep one.");
  return { database: databases[0], listeners, mirrors, hearsReads: programHearsReads || listeners.length > 0 };
}

/** The same for two data sources that name one database in the same way. */
export function databaseOf({ file, url }: DataSourceSettings): string {
  return file ?? url;
}

function recordDatabaseOf(
  { attributes }: Configuration,
  sources: readonly DataSourceSettings[],
): RecordDatabase | undefined {
  // A mistyped name would leave each server with records of its own, and nothing would tell.
  const stray = Object.keys(attributes).find((each) => !["data-source", "schema"].includes(each));
  if (stray) throw mistake(`<records> takes the attributes data-source and schema, and not ${stray}.`);
  const [name, schema] = [attributes["data-source"]?.trim(), attributes.schema?.trim()];
  if (name === undefined && schema === undefined) return undefined;
  if (!name) throw mistake("<records> needs a data-source attribute that names a PostgreSQL data source.");
  const source = sourceNamed(name, "<records>", sources);
  if (!POSTGRES_URL.test(source.url) || !URL.canParse(source.url.slice("jdbc:".length))) {
    throw mistake(
      `<records> cannot be kept in "${name}", whose dburl is not of the form jdbc:postgresql://HOST:PORT/DATABASE. ` +
        "Name a PostgreSQL data source, or none to keep the records in the state folder.",
    );
  }
  if (schema !== undefined && (schema === "" || Buffer.byteLength(schema) > LONGEST_NAME_BYTES)) {
    throw mistake(`the schema "${schema}" of <records> needs a name of 1 to ${LONGEST_NAME_BYTES} bytes.`);
  }
  return { source, schema, connections: connectionsOf(source) };
}

function connectionsOf({ name, configuration }: DataSourceSettings): number {
  const max = childrenNamed(configuration, "pool-controller")[0]?.attributes.max;
  if (max === undefined) return DEFAULT_CONNECTIONS;
  if (/^\d+$/.test(max.trim()) && Number(max) > 0) return Number(max);
  throw mistake(`the <pool-controller> of "${name}" has max="${max}". Give a whole number from 1.`);
}

function sourceNamed(name: string, by: string, sources: readonly DataSourceSettings[]): DataSourceSettings {
  const source = sources.find((each) => each.name === name);
  if (!source) throw mistake(`${by} names the data source "${name}". Declare it under <datasources>.`);
  return source;
}

function mirrorOf(
  element: Configuration,
  sources: readonly DataSourceSettings[],
  others: readonly MirrorSettings[],
): MirrorSettings {
  const [collection, name, table] = ["collection", "data-source", "table"].map((each) => required(element, each));
  const source = sourceNamed(name, "a <mirror>", sources);
  if (!source.file && !POSTGRES_URL.test(source.url)) {
    throw mistake(`a <mirror> cannot write to "${name}". Name a data source that is a SQLite file or PostgreSQL.`);
  }
  if (Buffer.byteLength(table) > LONGEST_NAME_BYTES) {
    throw mistake(`the table name "${table}" is longer than ${LONGEST_NAME_BYTES} bytes. Choose a shorter one.`);
  }
  if (others.some((other) => other.table === table && databaseOf(other.source) === databaseOf(source))) {
    throw mistake(`two mirrors write to the table "${table}". Give each its own.`);
  }
  return { collection, source, table };
}

function required({ name, attributes }: Configuration, attribute: string): string {
  const value = attributes[attribute]?.trim();
  if (!value) throw mistake(`a <${name}> in <records> needs a ${attribute} attribute.`);
  return value;
}

function mistake(problem: string): ImagoError {
  return new ImagoError("IMAGO_CONFIGURATION", problem, { uri: "cocoon.xconf" });
}
