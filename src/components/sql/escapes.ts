import { type Dialect, type Escapes, QueryError } from "./connection.js";
import type { Token } from "./tokens.js";

const DATE_TYPES = new Map(Object.entries({ d: "DATE", t: "TIME", ts: "TIMESTAMP" }));
const KEYWORDS = new Set([...DATE_TYPES.keys(), "fn", "oj", "escape", "limit"]);

const isCode = ({ kind }: Token): boolean => kind !== "blank";
const textOf = (tokens: readonly Token[]): string => tokens.map(({ text }) => text).join("");

/** Turns JDBC's escapes (JDBC 4.3, 13.4) into the database's own SQL. Other braces are left for it to judge. */
export function translateEscapes(text: string, dialect: Dialect): string {
  if (!text.includes("{")) return text;
  const tokens: Token[] = [];
  const openings: number[] = [];
  for (const token of dialect.tokenize(text)) {
    if (token.text === "{") openings.push(tokens.length);
    const opening = token.text === "}" ? openings.pop() : undefined;
    const sql = opening === undefined ? undefined : translate(tokens.slice(opening + 1), dialect.escapes);
    if (opening === undefined || sql === undefined) tokens.push(token);
    // As one token, it hides its commas and brackets from an escape around it.
    else tokens.splice(opening, tokens.length, { kind: "word", text: ` ${sql} ` });
  }
  return textOf(tokens);
}

function translate(content: readonly Token[], escapes: Escapes): string | undefined {
  const start = content.findIndex(isCode);
  const keyword = content[start]?.text.toLowerCase();
  if (!KEYWORDS.has(keyword)) return undefined;
  const rest = content.slice(start + 1);
  if (keyword === "fn") return translateFunction(rest, escapes) ?? textOf(rest);
  if (keyword === "oj") return textOf(rest);
  const type = DATE_TYPES.get(keyword);
  if (type === undefined) return textOf(content);
  return escapes.typesDates ? `${type} ${textOf(rest)}` : textOf(rest);
}

/** Gives undefined for a function that the database knows as it is written. */
function translateFunction(call: readonly Token[], { functions, types }: Escapes): string | undefined {
  const name = call.find(isCode)?.text.toLowerCase();
  const args = argumentsOf(call);
  const keywordAt = (index: number): string => args[index].trim().toLowerCase();
  if (name === "convert" && args.length === 2) {
    const type = keywordAt(1).replace(/^sql_/, "");
    return `cast(${args[0]} as ${Object.hasOwn(types, type) ? types[type] : type})`;
  }
  const hasUnit = (name === "timestampadd" || name === "timestampdiff") && args.length === 3;
  const key = hasUnit ? `${name}/${keywordAt(0).replace(/^sql_tsi_/, "")}` : `${name}/${args.length}`;
  if (!Object.hasOwn(functions, key)) return undefined;
  let next = hasUnit ? 1 : 0;
  return functions[key].replaceAll("#", () => args[next++]);
}

function argumentsOf(call: readonly Token[]): string[] {
  const args: Token[][] = [];
  let depth = 0;
  for (const token of call.slice(call.findIndex(isCode) + 1)) {
    if (token.text === ")" && --depth === 0) continue;
    const startsArgument = depth === 0 ? token.text === "(" && args.length === 0 : depth === 1 && token.text === ",";
    if (startsArgument) args.push([]);
    else if (depth > 0) args[args.length - 1].push(token);
    else if (isCode(token)) throw new QueryError("A {fn …} escape takes one call of a function.");
    if (token.text === "(") depth++;
  }
  if (depth !== 0) throw new QueryError("A {fn …} escape has a bracket that is never closed.");
  return args.length === 1 && !args[0].some(isCode) ? [] : args.map(textOf);
}
