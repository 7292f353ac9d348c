import type { Limits } from "../base/limits.js";
import type { Configuration } from "./configuration.js";

/** A `<jdbc>` element of cocoon.xconf. */
export interface DataSourceSettings {
  readonly name: string;
  readonly url: string;
  readonly user?: string;
  readonly password?: string;
  /** The absolute path of the database, where `url` starts with jdbc:sqlite: and names a file. */
  readonly file?: string;
  /** The whole element, for its further settings. */
  readonly configuration: Configuration;
}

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
}

/** What is fixed for a site from its start. Plain data: each thread has a copy. Paths are absolute and real. */
export interface SiteSettings {
  readonly root: string;
  /** Empty, or with a slash at the start and none at the end. */
  readonly basePath: string;
  /** The hosts that `http:` and `https:` sources may name. */
  readonly allowedHosts: readonly string[];
  /** The settings of WEB-INF/properties. */
  readonly properties: ReadonlyMap<string, string>;
  /** It may not exist yet, and on a read-only site it cannot be made. */
  readonly stateFolder: string;
  /** Files and folders outside the site that sources may read. */
  readonly allowedPaths: readonly string[];
  /** URIs of the site's entity catalogs, first to last. They need not exist. */
  readonly catalogs: readonly string[];
  /** The input modules that cocoon.xconf declares. */
  readonly inputModules: readonly Configuration[];
  readonly dataSources: readonly DataSourceSettings[];
  readonly records: RecordSettings;
  readonly limits: Limits;
  /** Whether a listener may want to know that a record was read. */
  readonly hearsReads: boolean;
}
