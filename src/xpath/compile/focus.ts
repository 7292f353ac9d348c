import type { ItemType } from "../syntax/tree.js";
import { type Code, one } from "./code.js";
import type { Environment, Focus } from "./environment.js";
import type { Js } from "./unit.js";

/** The focus inside a predicate or a step of a path. It notes which of its parts the code that is compiled uses. */
export class InnerFocus implements Focus {
  usesItem = false;
  /** Either the position or the size. */
  usesPosition = false;
  readonly #item: Code;

  constructor(item: ItemType, { unit }: Environment) {
    this.#item = one(unit.name("c"), item);
  }

  get item(): Code {
    this.usesItem = true;
    return this.#item;
  }

  get position(): Js {
    this.usesPosition = true;
    return `${this.#item.js}p`;
  }

  get size(): Js {
    this.usesPosition = true;
    return `${this.#item.js}s`;
  }

  /** A function of the item, its position and the size. */
  lambda(body: Js): Js {
    const { js } = this.#item;
    return `((${this.usesPosition ? `${js}, ${js}p, ${js}s` : js}) => ${body})`;
  }

  /** Evaluates `body` for a lone item, or gives `otherwise` if that is absent. */
  around({ js, occurs }: Code, body: Js, otherwise: Js): Js {
    const guarded = occurs === "one" ? body : `(${this.#item.js} === undefined ? ${otherwise} : ${body})`;
    return `${this.lambda(guarded)}(${this.usesPosition ? `${js}, 1, 1` : js})`;
  }
}
