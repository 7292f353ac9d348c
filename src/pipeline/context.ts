import type { SiteSettings } from "../config/settings.js";
import type { Log } from "../log.js";
import type { Source } from "../sources/source.js";

/** The request. Each value that is read becomes part of what a cached result depends on, so read no more than needed. */
export interface RequestValues {
  parameter(name: string): string | undefined;
  parameterValues(name: string): readonly string[];
  parameterNames(): readonly string[];
  header(name: string): string | undefined;
  headerNames(): readonly string[];
  cookie(name: string): string | undefined;
  cookieNames(): readonly string[];
  method(): string;
}

/** All that a step sees of the world. It records each read, so no component states its own validity. */
export interface Context {
  readonly site: SiteSettings;
  readonly request: RequestValues;
  readonly log: Log;
  /** Without `base`, `uri` is a `src` as a sitemap writes it, relative to the step's sitemap. */
  open(uri: string, base?: string): Source;
  /** The guarded path of a file that a component is to write, inside the site. The file need not exist. */
  writablePath(uri: string): string;
  /** Keeps the step's result, and all that is made from it, out of the cache. */
  uncacheable(reason: string): void;
  /**
   * Reuses what `make` gave on this thread until something that it read changes. `make` must read through the context
   * that it is given; on a hit, those reads count for the caller too.
   */
  remember<T extends object>(key: string, make: (context: Context) => Promise<T>): Promise<T>;
  setHeader(name: string, value: string): void;
  /** Has a child process killed when this thread is stopped. Call the result once the process has ended. */
  adoptProcess(pid: number): () => void;
}
