import { LRUCache } from "lru-cache";
import type { CompiledExpression, Compiler, DynamicContext, StaticContext } from "../context.js";
import { XPathError } from "../error.js";
import type { Expr } from "../syntax/tree.js";
import { EMPTY, type Item } from "../values/items.js";
import type { QNameValue } from "../values/qnames.js";

/** A call of fn:function-lookup, which compiles a reference to each function that it is asked for. */
export class FunctionFinder {
  readonly #statics: StaticContext;
  /** Bounded, since a name may come from a request. */
  readonly #references = new LRUCache<string, CompiledExpression>({ max: 200 });

  constructor(statics: StaticContext) {
    this.#statics = statics;
  }

  find(
    dynamic: DynamicContext,
    compiler: Compiler,
    { name }: QNameValue,
    arity: number,
    ...focus: [item: Item | undefined, position: number, size: number]
  ): Item | undefined {
    if (arity < 0) return undefined;
    const key = `${name.code} ${arity}`;
    const reference = this.#references.get(key) ?? this.#compile(compiler, { kind: "function-reference", name, arity });
    this.#references.set(key, reference);
    return reference(dynamic, EMPTY, ...focus)[0];
  }

  #compile(compiler: Compiler, reference: Expr): CompiledExpression {
    try {
      return compiler(reference, this.#statics, EMPTY);
    } catch (thrown) {
      if (thrown instanceof XPathError && thrown.code === "XPST0017") return () => EMPTY;
      throw thrown;
    }
  }
}
