import { type Dialect, isNumber, QueryError } from "../connection.js";
import { HOLE, quoted, tokenize, tokenPattern } from "../tokens.js";
import { postgresEscapes } from "./escapes.js";

// The PostgreSQL manual, 4.1: Lexical Structure.
const PLAIN = quoted("'");
const ESCAPED = String.raw`'[^'\\]*(?:(?:''|\\[^])[^'\\]*)*'`;
const LINE_COMMENT = String.raw`--[^\n\r]*`;
/** Strings with a line break between them are one string. */
const CONTINUATION = String.raw`[ \t\f]*(?:${LINE_COMMENT})?[\n\r](?:[ \t\n\f\r]|${LINE_COMMENT}[\n\r])*`;
const DOLLAR_QUOTED = String.raw`(?<tag>\$(?:[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*)?\$)[^]*?\k<tag>`;

function continued(piece: string): string {
  return `${piece}(?:${CONTINUATION}${piece})*`;
}

const TOKEN = tokenPattern({
  blank: String.raw`[ \t\n\f\r]+|${LINE_COMMENT}|/\*`,
  string: `[eE]${continued(ESCAPED)}|[nN]?${continued(PLAIN)}|${DOLLAR_QUOTED}`,
  coded: `(?:[bBxX]|[uU]&)${continued(PLAIN)}`,
  quotedName: quoted('"'),
  marker: String.raw`\?\??|\$\d+`,
});

const PLAIN_PIECES = new RegExp(`(?:^[nN]?|${CONTINUATION})(${PLAIN})`, "g");
const ESCAPED_PIECES = new RegExp(`(?:^[eE]|${CONTINUATION})(${ESCAPED})`, "g");
const ESCAPE = /''|\\(?:[0-7]{1,3}|x[\da-fA-F]{1,2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[^])/g;
const CONTROLS: Record<string, string | undefined> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

/** Other statements, such as CREATE and SET, take no parameters. */
const BINDING_STATEMENTS = new Set("select values with insert update delete merge call (".split(" "));

/** After any other word, a string belongs to a type (DATE '…') and a bracket to a function. */
const BEFORE_EXPRESSION = new Set(
  `select distinct where having on and or not like ilike escape between in values case when then else limit offset
   returning from as exists`.split(/\s+/),
);

function isName(word: string): boolean {
  return /^[a-z_"]/.test(word) && !BEFORE_EXPRESSION.has(word);
}

function decodeEscape(sequence: string): string {
  const [, letter] = sequence;
  const isOctal = /[0-7]/.test(letter);
  if (sequence.length === 2 && !isOctal && letter !== HOLE) return CONTROLS[letter] ?? letter;
  const code = isOctal ? Number.parseInt(sequence.slice(1), 8) : Number.parseInt(sequence.slice(2), 16);
  const highest = letter.toLowerCase() === "u" ? 0x10ffff : 0x7f;
  if (code > 0 && code <= highest) return String.fromCodePoint(code);
  throw new QueryError("In an E'' string that holds a value, each backslash must start a whole character.");
}

function decodeString(token: string): string {
  if (token.startsWith("$")) {
    const tagLength = token.indexOf("$", 1) + 1;
    return token.slice(tagLength, -tagLength);
  }
  const hasEscapes = /^e/i.test(token);
  return Array.from(token.matchAll(hasEscapes ? ESCAPED_PIECES : PLAIN_PIECES), ([, piece]) => {
    const body = piece.slice(1, -1);
    return hasEscapes ? body.replace(ESCAPE, decodeEscape) : body.replaceAll("''", "'");
  }).join("");
}

/** The type that the server gives the same digits in a query's text. */
function numberType(digits: string): string {
  if (!/^-?\d+$/.test(digits)) return "numeric";
  const integer = BigInt(digits);
  if (BigInt.asIntN(32, integer) === integer) return "int4";
  return BigInt.asIntN(64, integer) === integer ? "int8" : "numeric";
}

export const postgresDialect: Dialect = {
  tokenize: (text) => tokenize(text, TOKEN, true),
  decodeString,

  encodeString(text) {
    const literal = `'${text.replaceAll("'", "''")}'`;
    // An E string reads the same whatever standard_conforming_strings says.
    return text.includes("\\") ? `E${literal.replaceAll("\\", "\\\\")}` : literal;
  },

  needsLiteral({ statement, previous, next, bracketOwner, repeatsExpressions }, parameter) {
    if (!BINDING_STATEMENTS.has(statement)) return true;
    // Two parameters are two expressions. One for both would not do for text, which takes its type from each place.
    if (repeatsExpressions && !isNumber(parameter)) return true;
    // The server finds no type for a parameter in `concat($1)` or `$1 IS NULL`.
    return !isNumber(parameter) && (isName(previous) || isName(bracketOwner) || next === "is");
  },

  escapes: postgresEscapes,
  numbersPlaceholders: true,

  placeholder(position, parameter) {
    return isNumber(parameter) ? `($${position}::${numberType(parameter.number)})` : `$${position}`;
  },

  check(words, hasValues) {
    if (words[0] === "copy" || words[0] === "load") {
      throw new QueryError("A query may not reach a file. Use INSERT or SELECT.");
    }
    if (hasValues && /^(?:do|create (?:or replace )?(?:function|procedure)) /.test(words.slice(0, 5).join(" "))) {
      throw new QueryError("A value cannot stand in the code of a function or DO block. Pass it to a function.");
    }
  },
};
