/** JavaScript source text. Text from a stylesheet enters it only through `literal`. */
export type Js = string;

export function literal(value: string | number | boolean): Js {
  if (typeof value !== "number") return JSON.stringify(value);
  return Object.is(value, -0) ? "(-0)" : value < 0 ? `(${value})` : String(value);
}

/** One piece of generated JavaScript, and the values of ours that it refers to. */
export class Unit {
  readonly #constants = new Map<unknown, Js>();
  #names = 0;

  /** A new identifier. `hint` is ours, never a stylesheet's. */
  name(hint: string): Js {
    return `${hint}$${this.#names++}`;
  }

  /** The identifier under which the code can use this value. */
  constant(value: unknown): Js {
    let name = this.#constants.get(value);
    if (name === undefined) {
      name = this.name(typeof value === "function" && /^[a-z]\w*$/i.test(value.name) ? value.name : "k");
      this.#constants.set(value, name);
    }
    return name;
  }

  /** A call of one of our functions. */
  call(callee: (...args: never[]) => unknown, ...args: Js[]): Js {
    return `${this.constant(callee)}(${args.join(", ")})`;
  }

  /** Runs `body` as the body of a function, and gives what it returns. */
  link<Result>(body: Js): Result {
    const constants = [...this.#constants.values()].map((name, index) => `const ${name} = constants[${index}];`);
    // oxlint-disable-next-line typescript/no-implied-eval -- Making JavaScript is this compiler's purpose.
    return new Function("constants", `"use strict";\n${constants.join("\n")}\n${body}`)([...this.#constants.keys()]);
  }
}
