import { decodeText, encodeText, encodingExists } from "../../xml/charsets.js";
import { TreeBuilder } from "../../xml/builder.js";
import { qname } from "../../xml/names.js";
import { XmlNode } from "../../xml/node.js";
import { ATTRIBUTE, NAMESPACE } from "../../xml/tree.js";
import { define, type FunctionSet } from "../../xpath/functions/definition.js";
import { effectiveBoolean, stringValueOf1 } from "../../xpath/runtime/items.js";
import { type Item, isNode, type Sequence } from "../../xpath/values/items.js";
import { number, text } from "./arguments.js";

const TOKEN = qname("token");

/** The runs of characters between any of the delimiters, which are white space unless given. */
export function tokensOf(source: Sequence, delimiters?: Sequence): string[] {
  const separators = new Set(delimiters ? text(delimiters) : " \t\n\r");
  const tokens = [""];
  for (const character of text(source)) {
    if (separators.has(character)) tokens.push("");
    else tokens[tokens.length - 1] += character;
  }
  return tokens.filter((token) => token !== "");
}

export function tokenElements(tokens: readonly string[]): XmlNode[] {
  const builder = new TreeBuilder();
  for (const token of tokens) {
    builder.startElement(TOKEN);
    builder.text(token);
    builder.endElement();
  }
  return new XmlNode(builder.finish()).children();
}

function tokenize(source: Sequence, delimiters?: Sequence): XmlNode[] {
  return tokenElements(delimiters && text(delimiters) === "" ? Array.from(text(source)) : tokensOf(source, delimiters));
}

/** As in Xalan, empty tokens are kept, but for one at the end. */
function split(source: Sequence, pattern: Sequence = [" "]): XmlNode[] {
  const separator = text(pattern);
  const tokens = separator === "" ? Array.from(text(source)) : text(source).split(separator);
  return tokenElements(tokens.at(-1) === "" ? tokens.slice(0, -1) : tokens);
}

function padding(length: Sequence, filler: Sequence = [" "]): string {
  const characters = Array.from(text(filler));
  const count = Math.floor(number(length));
  if (characters.length === 0 || !(count > 0 && Number.isFinite(count))) return "";
  return text(filler).repeat(count / characters.length) + characters.slice(0, count % characters.length).join("");
}

function align(source: Sequence, background: Sequence, alignment: Sequence = []): string {
  const field = Array.from(text(background));
  const characters = Array.from(text(source)).slice(0, field.length);
  const spare = field.length - characters.length;
  const side = text(alignment);
  const start = side === "right" ? spare : side === "center" ? Math.floor(spare / 2) : 0;
  return field.toSpliced(start, characters.length, characters.join("")).join("");
}

/** Longer search strings go first, and what has been put in is not searched again. */
function replace(source: Sequence, searches: Sequence, replacements: Sequence): XmlNode[] {
  const rules = searches
    .map((search, index) => ({ search: stringValueOf1(search), replacement: replacements.at(index) }))
    .sort((one, other) => other.search.length - one.search.length);
  const builder = new TreeBuilder();
  const write = (piece: string, ruleIndex: number): void => {
    if (ruleIndex === rules.length) return builder.text(piece);
    const { search, replacement } = rules[ruleIndex];
    for (const [index, between] of (search === "" ? Array.from(piece) : piece.split(search)).entries()) {
      if (index > 0 && replacement !== undefined) writeReplacement(replacement, builder);
      write(between, ruleIndex + 1);
    }
  };
  write(text(source), 0);
  return new XmlNode(builder.finish()).children();
}

function writeReplacement(item: Item, builder: TreeBuilder): void {
  if (isNode(item) && item.kind !== ATTRIBUTE && item.kind !== NAMESPACE) item.copyTo(builder);
  else builder.text(stringValueOf1(item));
}

// RFC 2396 and RFC 2732. A percent sign that begins an escape stays.
const UNSAFE = /(?:(?!%[\da-fA-F]{2})[^\w.!~*'()-])+/gu;
const UNSAFE_AND_UNRESERVED = /(?:(?!%[\da-fA-F]{2})[^\w.!~*'();/?:@&=+$,[\]-])+/gu;

function encodeUri(source: Sequence, escapeReserved: Sequence, encoding: Sequence = ["UTF-8"]): string {
  const charset = text(encoding);
  if (!encodingExists(charset)) return "";
  return text(source).replace(effectiveBoolean(escapeReserved) ? UNSAFE : UNSAFE_AND_UNRESERVED, (run) =>
    encodeText(run, charset).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
}

function decodeUri(source: Sequence, encoding: Sequence = ["UTF-8"]): string {
  const charset = text(encoding);
  if (!encodingExists(charset)) return "";
  return text(source).replace(/(?:%[\da-f]{2})+/gi, (run) =>
    decodeText(Buffer.from(run.replaceAll("%", ""), "hex"), charset),
  );
}

export const exsltStrings: FunctionSet = {
  namespace: "http://exslt.org/strings",
  functions: [
    define("tokenize(item()* [, item()*]) as element()*", tokenize, { ordered: true }),
    define("split(item()* [, item()*]) as element()*", split, { ordered: true }),
    define("concat(item()*) as xs:string", (items: Sequence) => items.map(stringValueOf1).join("")),
    define("padding(item()* [, item()*]) as xs:string", padding),
    define("align(item()*, item()* [, item()*]) as xs:string", align),
    define("replace(item()*, item()*, item()*) as node()*", replace, { ordered: true }),
    define("encode-uri(item()*, item()* [, item()*]) as xs:string", encodeUri),
    define("decode-uri(item()* [, item()*]) as xs:string", decodeUri),
  ],
};
