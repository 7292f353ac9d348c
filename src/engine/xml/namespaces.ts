import { type QName, XML_NAMESPACE } from "./names.js";

/** An immutable set of prefix bindings. The prefix "" is the default namespace; `xml` is always bound. */
export class Namespaces {
  static readonly NONE = new Namespaces(new Map());

  readonly bindings: ReadonlyMap<string, string>;
  readonly defaultUri: string;
  /** Set by `xmlns=""`: laid over other bindings, these take the default namespace away. */
  readonly #hidesDefault: boolean;
  /** Laid over other bindings, these take all of them away. */
  #hidesAll = false;
  #alone: Namespaces | undefined;
  #merged: WeakMap<Namespaces, Namespaces> | undefined;
  #withoutUndeclaration: Namespaces | undefined;
  #lastBound: { prefix: string; uri: string; result: Namespaces } | undefined;

  private constructor(bindings: ReadonlyMap<string, string>, hidesDefault = false) {
    this.bindings = bindings;
    this.defaultUri = bindings.get("") ?? "";
    this.#hidesDefault = hidesDefault && this.defaultUri === "";
  }

  static of(bindings: Iterable<readonly [prefix: string, uri: string]>): Namespaces {
    const kept = [...bindings].filter(([prefix, uri]) => uri !== "" && prefix !== "xml");
    return kept.length === 0 ? Namespaces.NONE : new Namespaces(new Map(kept));
  }

  uriOf(prefix: string): string | undefined {
    if (prefix === "") return this.defaultUri;
    return prefix === "xml" ? XML_NAMESPACE : this.bindings.get(prefix);
  }

  /** Adds or replaces one binding. An empty `uri` removes it. */
  bind(prefix: string, uri: string): Namespaces {
    if (prefix === "xml" || (this.uriOf(prefix) ?? "") === uri) return this;
    const last = this.#lastBound;
    if (last?.prefix === prefix && last.uri === uri) return last.result;
    const bindings = new Map(this.bindings).set(prefix, uri);
    if (uri === "") bindings.delete(prefix);
    const result = new Namespaces(bindings, this.#hidesDefault || prefix === "");
    result.#hidesAll = this.#hidesAll;
    this.#lastBound = { prefix, uri, result };
    return result;
  }

  /** These bindings with `inner` laid over them; this very object when that changes nothing. */
  merge(inner: Namespaces): Namespaces {
    if (inner === this || inner === Namespaces.NONE) return this;
    if (this === Namespaces.NONE || inner.#hidesAll) return inner;
    this.#merged ??= new WeakMap();
    let result = this.#merged.get(inner);
    if (result === undefined) {
      const changes = [...inner.bindings].some(([prefix, uri]) => this.bindings.get(prefix) !== uri);
      result = changes ? new Namespaces(new Map([...this.bindings, ...inner.bindings])) : this;
      if (inner.#hidesDefault) result = result.bind("", "");
      this.#merged.set(inner, result);
    }
    return result;
  }

  /** The same bindings, for an element that inherits none from its parent. */
  alone(): Namespaces {
    this.#alone ??= new Namespaces(this.bindings);
    this.#alone.#hidesAll = true;
    return this.#alone;
  }

  get isAlone(): boolean {
    return this.#hidesAll;
  }

  /** The same bindings, but laid over others they take none away. */
  withoutUndeclaration(): Namespaces {
    if (!this.#hidesDefault && !this.#hidesAll) return this;
    this.#withoutUndeclaration ??= Namespaces.of(this.bindings);
    return this.#withoutUndeclaration;
  }

  /** What is in scope on a child element with this name and these declarations. */
  enter(name: QName, declared: Namespaces): Namespaces {
    const scope = this.merge(declared);
    return name.prefix === "" && scope.defaultUri === name.uri ? scope : scope.bind(name.prefix, name.uri);
  }

  /** A prefix under which an attribute in a namespace can stand here without changing an existing binding. */
  prefixForAttribute(name: QName): string {
    if (name.uri === XML_NAMESPACE) return "xml";
    if (name.prefix !== "" && (this.uriOf(name.prefix) ?? name.uri) === name.uri) return name.prefix;
    for (const [prefix, uri] of this.bindings) {
      if (prefix !== "" && uri === name.uri) return prefix;
    }
    let number = 0;
    while (this.bindings.has(`ns${number}`)) number++;
    return `ns${number}`;
  }
}
