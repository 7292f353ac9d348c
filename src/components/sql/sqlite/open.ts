import { createRequire } from "node:module";
import { dirname } from "node:path";
import Sqlite from "better-sqlite3";
import { ImagoError } from "../../../base/errors.js";

/** Opens a database. The first call loads the native module, which npm may have left unbuilt. */
export function openDatabase(file: string | undefined, options: Sqlite.Options): Sqlite.Database {
  try {
    return new Sqlite(file, options);
  } catch (error) {
    // The search for the module lists the paths that it tried.
    const { tries, code } = error as { tries?: string[]; code?: string };
    throw tries || code === "ERR_DLOPEN_FAILED" ? notBuilt() : error;
  }
}

function notBuilt(): ImagoError {
  const folder = dirname(createRequire(import.meta.url).resolve("better-sqlite3/package.json"));
  // Unlike npm rebuild, this command works whatever ignore-scripts and allowScripts say, and in a global install.
  return new ImagoError(
    "IMAGO_INSTALLATION",
    `SQLite is not built for this Node.js (${process.version}): npm skipped the install script of better-sqlite3, ` +
      `or ran it under another version. Run "npm run install" in ${folder}.`,
  );
}
