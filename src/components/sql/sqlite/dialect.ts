import { type Dialect, QueryError } from "../connection.js";
import { quoted, tokenize, tokenPattern } from "../tokens.js";
import { sqliteEscapes } from "./escapes.js";

const TOKEN = tokenPattern({
  blank: String.raw`[ \t\n\f\r\ufeff]+|--[^\n]*|/\*`,
  string: quoted("'"),
  coded: "[xX]'[^']*'",
  quotedName: String.raw`${quoted('"')}|${quoted("`")}|\[[^\]]*\]`,
  marker: String.raw`\?\d*`,
});

/** Every statement of SQLite but ATTACH and DETACH. Listing those allowed leaves no spelling to be overlooked. */
const STATEMENTS = new Set(
  `select values with insert replace update delete create drop alter begin commit end rollback savepoint release
   analyze reindex vacuum pragma explain`.split(/\s+/),
);

const SCHEMA_STATEMENTS = new Set(["create", "alter"]);
/** Elsewhere SQLite may take a string for the name of a table or column. */
const BEFORE_VALUE = new Set("default = < > | like glob between and then else limit offset".split(" "));

export const sqliteDialect: Dialect = {
  tokenize: (text) => tokenize(text, TOKEN, false),
  decodeString: (token) => token.slice(1, -1).replaceAll("''", "'"),
  encodeString: (text) => `'${text.replaceAll("'", "''")}'`,
  needsLiteral: ({ statement, previous }) => SCHEMA_STATEMENTS.has(statement) && BEFORE_VALUE.has(previous),
  escapes: sqliteEscapes,
  numbersPlaceholders: false,
  placeholder: () => "?",

  // load_extension() needs no check here: better-sqlite3 leaves it switched off.
  check(words, hasValues) {
    const [first] = words;
    // A pragma acts as it is prepared, so EXPLAIN does not disarm it.
    const isPragma = first === "pragma" || (first === "explain" && words.includes("pragma"));
    if (
      first === "attach" ||
      (first === "vacuum" && words.some((word) => word.includes("into"))) ||
      (isPragma && words.some((word) => word.includes("store_directory")))
    ) {
      throw new QueryError("A query may not reach another file. Declare each database as a data source.");
    }
    if (!STATEMENTS.has(first)) throw new QueryError(`near "${first}": not a statement that SQLite runs for a site`);
    if (isPragma && hasValues) {
      throw new QueryError("A value cannot stand in a PRAGMA. Select from a function such as pragma_table_info().");
    }
  },
};
