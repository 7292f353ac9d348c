import { resolve } from "node:path";
import { ImagoError } from "../errors.js";
import { type Configuration, childrenNamed } from "./configuration.js";
import type { DataSourceSettings, MirrorSettings, RecordSettings } from "./settings.js";

/** PostgreSQL cuts a longer name short. */
export const LONGEST_NAME_BYTES = 63;

/** Reads the `<records>` of cocoon.xconf. */
export function recordSettingsOf(
  xconf: Configuration | undefined,
  root: string,
  sources: readonly DataSourceSettings[],
): RecordSettings {
  const listeners: string[] = [];
  const mirrors: MirrorSettings[] = [];
  for (const element of childrenNamed(xconf, "records").flatMap((section) => section.children)) {
    if (element.name === "listener") listeners.push(resolve(root, required(element, "src")));
    else if (element.name === "mirror") mirrors.push(mirrorOf(element, sources, mirrors));
    else throw mistake(`<records> takes <listener> and <mirror>, and not <${element.name}>.`);
  }
  return { listeners, mirrors };
}

/** The same for two data sources that name one database in the same way. */
export function databaseOf({ file, url }: DataSourceSettings): string {
  return file ?? url;
}

function mirrorOf(
  element: Configuration,
  sources: readonly DataSourceSettings[],
  others: readonly MirrorSettings[],
): MirrorSettings {
  const [collection, name, table] = ["collection", "data-source", "table"].map((each) => required(element, each));
  const source = sources.find((each) => each.name === name);
  if (!source) throw mistake(`a <mirror> names the data source "${name}". Declare it under <datasources>.`);
  if (!source.file && !/^jdbc:postgresql:/i.test(source.url)) {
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
