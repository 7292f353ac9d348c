import { unescape as percentDecoded } from "node:querystring";

/** The parts of a jdbc:sqlite: URL. There is no `path` for a database in memory. */
export interface SqliteUrl {
  readonly path?: string;
  readonly query: string;
  /** Whether it names a resource of Java's or another machine's file. */
  readonly isForeign: boolean;
}

export function parseSqliteUrl(url: string): SqliteUrl | undefined {
  const [, name, query = ""] = /^jdbc:sqlite:([^?]*)(?:\?([^]*))?$/i.exec(url) ?? [];
  if (name === undefined) return undefined;
  // Only a file: URI has escapes (https://sqlite.org/uri.html). Any other name is taken as it is written.
  const [, host = "", escaped] = /^file:(?:\/\/([^/]*))?([^#]*)/i.exec(name) ?? [];
  const path = escaped === undefined ? name : percentDecoded(escaped);
  const isForeign = name.startsWith(":resource:") || (host !== "" && host !== "localhost");
  const isInMemory = path === "" || path === ":memory:" || /(?:^|&)mode=memory(?:&|$)/i.test(query);
  return { path: isForeign || isInMemory ? undefined : path, query, isForeign };
}
