import { illFormed, type Place } from "../input.js";
import type { ExternalId } from "./external.js";
import { isName, normalizePublicId } from "./syntax.js";

/** The words, literals and brackets of one declaration, after parameter entities have been expanded. */
export class Tokens {
  readonly #tokens: readonly string[];
  readonly #keyword: string;
  readonly #place: Place;
  #at = 0;

  constructor(tokens: readonly string[], keyword: string, place: Place) {
    this.#tokens = tokens;
    this.#keyword = keyword;
    this.#place = place;
  }

  get done(): boolean {
    return this.#at === this.#tokens.length;
  }

  accept(token: string): boolean {
    if (this.#tokens[this.#at] !== token) return false;
    this.#at++;
    return true;
  }

  name(): string {
    if (this.done || !isName(this.#tokens[this.#at])) this.#expected("a name");
    return this.#tokens[this.#at++];
  }

  oneOf(words: ReadonlySet<string>, description: string): string {
    if (!words.has(this.#tokens[this.#at])) this.#expected(description);
    return this.#tokens[this.#at++];
  }

  /** The text between the quotes. */
  literal(description: string): string {
    const token = this.#tokens[this.#at] ?? "";
    if (token.length < 2 || (token[0] !== '"' && token[0] !== "'")) this.#expected(description);
    this.#at++;
    return token.slice(1, -1);
  }

  /** Passes over `(a|b|c)`, if that comes next. */
  skipChoices(): boolean {
    if (!this.accept("(")) return false;
    const close = this.#tokens.indexOf(")", this.#at);
    if (close < 0) this.#expected(`choices that end with ")"`);
    this.#at = close + 1;
    return true;
  }

  /** XML 1.0, production 75, if that comes next. */
  externalId(baseUri: string, role: ExternalId["role"]): ExternalId | undefined {
    const isPublic = this.accept("PUBLIC");
    if (!isPublic && !this.accept("SYSTEM")) return undefined;
    const publicId = isPublic ? normalizePublicId(this.literal("a quoted public identifier")) : undefined;
    return { publicId, systemId: this.literal("a quoted file name or URL"), baseUri, role };
  }

  end(): void {
    if (!this.done) this.#expected(`">"`);
  }

  #expected(description: string): never {
    const found = this.done ? "it ends" : `it has ${this.#tokens[this.#at].slice(0, 40)}`;
    throw illFormed(`this <!${this.#keyword}> needs ${description} where ${found}.`, this.#place());
  }
}
