import { ImagoError } from "../../../base/errors.js";
import { TextStore } from "../../../engine/xml/builder.js";
import type { QName } from "../../../engine/xml/names.js";
import { Namespaces } from "../../../engine/xml/namespaces.js";
import type { Receiver } from "../../../engine/xml/receiver.js";

const IN_TEXT = /[&<>]|[^\t\n -\uFFFF]/g;
const IN_ATTRIBUTE = /[&<"]|[^ -\uFFFF]/g;
const ESCAPES: Record<string, string | undefined> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "\t": "&#9;",
  "\n": "&#10;",
  "\r": "&#13;",
};

function referenceTo(character: string): string {
  const reference = ESCAPES[character];
  if (reference) return reference;
  const message = `records are kept as XML 1.0, which cannot hold &#${character.charCodeAt(0)};. Remove it.`;
  throw new ImagoError("IMAGO_RECORDS", message);
}

function escaped(value: string, special: RegExp): string {
  return value.search(special) < 0 ? value : value.replace(special, referenceTo);
}

function declaration(prefix: string, uri: string): string {
  return ` ${prefix === "" ? "xmlns" : `xmlns:${prefix}`}="${escaped(uri, IN_ATTRIBUTE)}"`;
}

/** What an element must declare to have `inner` in scope, where its parent has `outer`. */
export function declarationsOf(inner: Namespaces, outer: Namespaces = Namespaces.NONE): string {
  let declarations = inner.defaultUri === outer.defaultUri ? "" : declaration("", inner.defaultUri);
  for (const [prefix, uri] of inner.bindings) {
    if (prefix !== "" && outer.bindings.get(prefix) !== uri) declarations += declaration(prefix, uri);
  }
  return declarations;
}

/**
 * Writes XML as text that can be taken in pieces, which the serializers cannot. An element's namespace declarations
 * come straight after its name, in double quotes.
 */
export class Markup implements Receiver {
  #text = new TextStore();
  readonly #names: string[] = [];
  readonly #scopes: Namespaces[];
  #isInTag = false;

  /** `outer` are in scope where the text will stand. */
  constructor(outer: Namespaces = Namespaces.NONE) {
    this.#scopes = [outer];
  }

  /** Of the text that has yet to be taken. */
  get length(): number {
    return this.#text.length;
  }

  /** The number of open elements. */
  get depth(): number {
    return this.#names.length;
  }

  get namespaces(): Namespaces {
    return this.#scopes[this.#names.length];
  }

  /** The text since this was last called. */
  take(): string {
    this.verbatim("");
    const text = this.#text.toString();
    this.#text = new TextStore();
    return text;
  }

  verbatim(markup: string): void {
    this.#text.add(this.#isInTag ? `>${markup}` : markup);
    this.#isInTag = false;
  }

  doctype(): void {}

  startElement(name: QName, namespaces: Namespaces = Namespaces.NONE): void {
    const outer = this.namespaces;
    const scope = outer.enter(name, namespaces);
    this.verbatim(scope === outer ? `<${name.lexical}` : `<${name.lexical}${declarationsOf(scope, outer)}`);
    this.#names.push(name.lexical);
    this.#scopes.push(scope);
    this.#isInTag = true;
  }

  /** Declares a prefix on the element that has just started, even if its parent binds it alike. */
  redeclare(prefix: string): void {
    const uri = this.namespaces.uriOf(prefix) ?? "";
    if (this.#scopes[this.depth - 1].uriOf(prefix) === uri) this.#text.add(declaration(prefix, uri));
  }

  attribute(name: QName, value: string): void {
    this.#text.add(` ${name.lexical}="${escaped(value, IN_ATTRIBUTE)}"`);
  }

  endElement(): void {
    const name = this.#names.pop();
    this.#scopes.pop();
    this.#text.add(this.#isInTag ? "/>" : `</${name}>`);
    this.#isInTag = false;
  }

  text(value: string): void {
    if (value !== "") this.verbatim(escaped(value, IN_TEXT));
  }

  rawText(value: string): void {
    this.text(value);
  }

  comment(value: string): void {
    this.verbatim(`<!--${value}-->`);
  }

  processingInstruction(target: string, value: string): void {
    this.verbatim(value === "" ? `<?${target}?>` : `<?${target} ${value}?>`);
  }
}
