import { ImagoError, type Location } from "../base/errors.js";
import type { RouteContext, Variables } from "../pipeline/routing-component.js";
import type { SiteFiles } from "../sources/sources.js";
import { XPATH_VALUE_RULE, xpathWithValues } from "../engine/xpath/request-values.js";
import type { ComponentLookup } from "./components.js";
import type { Declarations } from "./declarations.js";

/** The variables of one enclosing match, action or call. */
export interface Level {
  readonly variables: Variables;
  /** The name by which `{#name:1}` finds this level. */
  readonly anchor?: string;
  /** For a call: the variables that the sitemap does not wholly spell. At other levels it spells none. */
  readonly untrusted?: readonly string[];
  readonly outer: Level | undefined;
}

/** The text of an attribute with its variables filled in. */
export interface Value {
  readonly text: string;
  /** Whether the sitemap itself spells all of it. */
  readonly trusted: boolean;
  /** Where it is joined from both kinds of text: the sitemap's and the other in turn. */
  readonly pieces?: readonly string[];
}

type Piece = (level: Level | undefined, context: RouteContext) => Value;

/** An attribute that may hold `{variables}`. */
export interface Template {
  /** The text, if there are no variables. */
  readonly constant: string | undefined;
  readonly evaluate: Piece;
}

/** What the text of an attribute can name. */
export interface Vocabulary {
  readonly declarations: Declarations;
  readonly components: ComponentLookup;
  readonly files: Pick<SiteFiles, "schemeFor">;
}

const MAX_DEPTH = 100;

const EMPTY: Value = { text: "", trusted: true };

export function compileTemplate(source: string, location: Location, vocabulary: Vocabulary): Template {
  const tokens = source.match(/\\[{}]|[{}:]|[^\\{}:]+|\\/g) ?? [];
  return new TemplateParser(source, tokens, location, vocabulary).parse();
}

class TemplateParser {
  readonly #source: string;
  readonly #tokens: readonly string[];
  readonly #location: Location;
  readonly #vocabulary: Vocabulary;
  #next = 0;
  #depth = 0;

  constructor(source: string, tokens: readonly string[], location: Location, vocabulary: Vocabulary) {
    this.#vocabulary = vocabulary;
    this.#source = source;
    this.#tokens = tokens;
    this.#location = location;
  }

  /** Reads up to one of the `stops`, which it leaves. */
  parse(stops = ""): Template {
    const pieces: Piece[] = [];
    let literal = "";
    for (; this.#next < this.#tokens.length && !stops.includes(this.#tokens[this.#next]); this.#next++) {
      const token = this.#tokens[this.#next];
      if (token === "{") {
        if (literal) pieces.push(constantPiece(literal));
        literal = "";
        const variable = this.#variable();
        // In some schemes a value may well hold "%" or "#", and must not be taken for URI syntax.
        const scheme = stops === "" ? this.#vocabulary.files.schemeFor(this.#source) : undefined;
        pieces.push(scheme?.escape ? escaped(variable, scheme.escape) : variable);
      } else {
        literal += /^\\./.test(token) ? token[1] : token;
      }
    }
    if (pieces.length === 0) return { constant: literal, evaluate: constantPiece(literal) };
    return { constant: undefined, evaluate: joined(literal ? [...pieces, constantPiece(literal)] : pieces) };
  }

  /** Starts at `{` and ends at its `}`. */
  #variable(): Piece {
    if (++this.#depth > MAX_DEPTH) throw this.#error(`variables nest more than ${MAX_DEPTH} deep.`);
    this.#next++;
    const head = this.parse(":}");
    const hasModule = this.#tokens[this.#next] === ":";
    if (hasModule) this.#next++;
    const name = hasModule ? this.parse("}") : head;
    if (this.#next >= this.#tokens.length) throw this.#error('a "{" is not closed. Write \\{ for the character.');
    this.#depth--;
    if (!hasModule || head.constant === "sitemap") return this.#levelVariable(name);
    const prefix = head.constant ?? "";
    return prefix.startsWith("#") ? this.#anchoredVariable(prefix.slice(1), name) : this.#moduleVariable(prefix, name);
  }

  #levelVariable(path: Template): Piece {
    return (innermost, context) => {
      let name = path.constant ?? path.evaluate(innermost, context).text;
      let level = innermost;
      if (name.startsWith("/")) {
        name = name.slice(1);
        while (level?.outer) level = level.outer;
      }
      for (; level && name.startsWith("../"); name = name.slice(3)) level = level.outer;
      if (!level) throw this.#error("a variable reaches further out than the enclosing matches do.");
      return valueAt(level, name);
    };
  }

  #anchoredVariable(anchor: string, name: Template): Piece {
    return (innermost, context) => {
      let level = innermost;
      while (level && level.anchor !== anchor) level = level.outer;
      if (!level) throw this.#error(`no enclosing match or action is named "${anchor}".`);
      return valueAt(level, name.evaluate(innermost, context).text);
    };
  }

  #moduleVariable(moduleName: string, attribute: Template): Piece {
    const location = this.#location;
    const { components, declarations } = this.#vocabulary;
    const module = components.find("module", declarations.named("module", moduleName, location));
    return (level, context) => {
      const name = attribute.evaluate(level, context);
      try {
        const asked = module?.takesXPath && !name.trusted ? xpathWithValues(name.pieces ?? ["", name.text]) : name.text;
        if (asked === undefined) throw new ImagoError("IMAGO_BAD_REQUEST", `the XPath ${XPATH_VALUE_RULE}`);
        return { text: context.moduleValue(moduleName, asked) ?? "", trusted: module?.trusted ?? false };
      } catch (error) {
        throw ImagoError.from(error).within({ label: `{${moduleName}:${name.text}}`, location });
      }
    };
  }

  #error(problem: string): ImagoError {
    return new ImagoError("IMAGO_SITEMAP", `in "${this.#source}", ${problem}`, this.#location);
  }
}

function valueAt({ variables, untrusted }: Level, name: string): Value {
  const text = variables.get(name);
  return text === undefined ? EMPTY : { text, trusted: untrusted !== undefined && !untrusted.includes(name) };
}

function constantPiece(text: string): Piece {
  const value = { text, trusted: true };
  return () => value;
}

function escaped(variable: Piece, escapeText: (text: string) => string): Piece {
  return (level, context) => {
    const { text, trusted } = variable(level, context);
    return { text: escapeText(text), trusted };
  };
}

function joined(pieces: readonly Piece[]): Piece {
  if (pieces.length === 1) return pieces[0];
  return (level, context) => {
    const inTurn = [""];
    for (const piece of pieces) {
      const { text, trusted } = piece(level, context);
      if (trusted) inTurn[inTurn.length - 1] += text;
      else inTurn.push(text, "");
    }
    return { text: inTurn.join(""), trusted: inTurn.length === 1, pieces: inTurn };
  };
}
