import { inputModules } from "../components/modules/index.js";
import { ImagoError, type Location } from "../errors.js";
import type { RouteContext, Variables } from "../pipeline/routing-component.js";
import { didYouMean } from "../suggest.js";

/** The variables of one enclosing match. */
export interface Level {
  readonly variables: Variables;
  readonly outer: Level | undefined;
}

/** The text of an attribute with its variables filled in. */
export interface Value {
  readonly text: string;
  /** Whether the sitemap itself spells all of it. */
  readonly trusted: boolean;
}

type Piece = (level: Level | undefined, context: RouteContext) => Value;

/** An attribute that may hold `{variables}`. */
export interface Template {
  /** The text, if there are no variables. */
  readonly constant: string | undefined;
  readonly evaluate: Piece;
}

const EMPTY: Value = { text: "", trusted: true };

export function compileTemplate(source: string, location: Location): Template {
  const tokens = source.match(/\\[{}]|[{}:]|[^\\{}:]+|\\/g) ?? [];
  return new TemplateParser(source, tokens, location).parse();
}

class TemplateParser {
  readonly #source: string;
  readonly #tokens: readonly string[];
  readonly #location: Location;
  #next = 0;

  constructor(source: string, tokens: readonly string[], location: Location) {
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
        pieces.push(this.#variable());
      } else {
        literal += /^\\./.test(token) ? token[1] : token;
      }
    }
    if (pieces.length === 0) return { constant: literal, evaluate: constantPiece(literal) };
    return { constant: undefined, evaluate: joined(literal ? [...pieces, constantPiece(literal)] : pieces) };
  }

  /** Starts at `{` and ends at its `}`. */
  #variable(): Piece {
    this.#next++;
    const head = this.parse(":}");
    const hasModule = this.#tokens[this.#next] === ":";
    if (hasModule) this.#next++;
    const name = hasModule ? this.parse("}") : head;
    if (this.#next >= this.#tokens.length) throw this.#error('a "{" is not closed. Write \\{ for the character.');
    if (!hasModule || head.constant === "sitemap") return this.#levelVariable(name);
    return this.#moduleVariable(head.constant ?? "", name);
  }

  #levelVariable(path: Template): Piece {
    return (innermost, context) => {
      let name = path.constant ?? path.evaluate(innermost, context).text;
      let level = innermost;
      for (; level && name.startsWith("../"); name = name.slice(3)) level = level.outer;
      if (!level) throw this.#error("a variable reaches further out than the enclosing matches do.");
      const text = level.variables.get(name);
      return text === undefined ? EMPTY : { text, trusted: false };
    };
  }

  #moduleVariable(moduleName: string, attribute: Template): Piece {
    const module = inputModules.find(({ name }) => name === moduleName);
    if (!module) {
      const known = inputModules.map(({ name }) => name);
      const message = `no input module is named "${moduleName}".${didYouMean(moduleName, known)}`;
      throw new ImagoError("IMAGO_UNKNOWN_COMPONENT", message, this.#location);
    }
    return (level, context) => {
      if (!module)
        throw new ImagoError("IMAGO_UNSUPPORTED", `Imago has no input module "${moduleName}".`, this.#location);
      return {
        text:
          module.value(attribute.evaluate(level, context).text, context, {
            name: "",
            attributes: {},
            text: "",
            children: [],
          }) ?? "",
        trusted: false,
      };
    };
  }

  #error(problem: string): ImagoError {
    return new ImagoError("IMAGO_SITEMAP", `in "${this.#source}", ${problem}`, this.#location);
  }
}

function constantPiece(text: string): Piece {
  const value = { text, trusted: true };
  return () => value;
}

function joined(pieces: readonly Piece[]): Piece {
  return (level, context) => {
    let text = "";
    let trusted = true;
    for (const piece of pieces) {
      const value = piece(level, context);
      text += value.text;
      trusted &&= value.trusted;
    }
    return { text, trusted };
  };
}
