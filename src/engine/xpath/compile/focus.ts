import type { Expr, ItemType } from "../syntax/tree.js";
import { type Code, isArray, one, stored } from "./code.js";
import type { Compile, Environment, Focus } from "./environment.js";
import type { Js } from "./unit.js";

/** The focus inside a predicate or a step of a path. It notes which of its parts the code that is compiled uses. */
export class InnerFocus implements Focus {
  usesItem = false;
  /** Either the position or the size. */
  usesPosition = false;
  readonly #item: Code;
  readonly #outside: Environment;
  #uses = 0;
  /** The variables that keep what is the same for every item. */
  readonly #invariants: Js[] = [];

  constructor(item: ItemType, outside: Environment) {
    this.#item = one(outside.unit.name("c"), item);
    this.#outside = outside;
  }

  get item(): Code {
    this.usesItem = true;
    this.#uses++;
    return this.#item;
  }

  get position(): Js {
    this.usesPosition = true;
    this.#uses++;
    return `${this.#item.js}p`;
  }

  get size(): Js {
    this.usesPosition = true;
    this.#uses++;
    return `${this.#item.js}s`;
  }

  /**
   * Compiles an operand whose nodes' identity does not matter. If it is a sequence that is the same for every item, it
   * is evaluated once, on first use. Where `env` has further variables, those may differ, so it is left alone.
   */
  operand(expr: Expr, env: Environment, compile: Compile): Code {
    const uses = this.#uses;
    const code = compile(expr, env);
    const varies = this.#uses > uses || env.variable !== this.#outside.variable;
    if (varies || !isArray(code) || code.bounds || expr.kind === "variable") return code;
    const kept = env.unit.name("kept");
    this.#invariants.push(kept);
    return stored(code, `(${kept} ??= ${code.js})`);
  }

  /** A function of the item, its position and the size. */
  lambda(body: Js): Js {
    const { js } = this.#item;
    const lambda = `((${this.usesPosition ? `${js}, ${js}p, ${js}s` : js}) => ${body})`;
    return this.#invariants.length === 0 ? lambda : `((${this.#invariants.join(", ")}) => ${lambda})()`;
  }

  /** Evaluates `body` for a lone item, or gives `otherwise` if that is absent. */
  around({ js, occurs }: Code, body: Js, otherwise: Js): Js {
    const guarded = occurs === "one" ? body : `(${this.#item.js} === undefined ? ${otherwise} : ${body})`;
    return `${this.lambda(guarded)}(${this.usesPosition ? `${js}, 1, 1` : js})`;
  }
}
