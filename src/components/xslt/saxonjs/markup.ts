import type { QName } from "../../../engine/xml/names.js";
import { Namespaces } from "../../../engine/xml/namespaces.js";
import type { Receiver } from "../../../engine/xml/receiver.js";
import type { Tree } from "../../../engine/xml/tree.js";

/** JAXP's processing instructions around unescaped text. As in Cocoon, a stylesheet that copies them keeps it so. */
export const START_UNESCAPED = "javax.xml.transform.disable-output-escaping";
export const END_UNESCAPED = "javax.xml.transform.enable-output-escaping";

export function escapeMarkup(text: string): string {
  return text.replace(/[<>&"\t\n\r\u0085\u2028]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function markupOf(tree: Tree): string {
  const writer = new MarkupWriter();
  tree.copy(0, writer);
  return writer.markup;
}

/** Writes XML for SaxonJS to parse. Each start tag, and no text, begins a new line, so a line names an element. */
export class MarkupWriter implements Receiver {
  markup = "";
  readonly #open: { readonly name: QName; readonly scope: Namespaces }[] = [];
  #inStartTag = false;

  doctype(): void {}

  startElement(name: QName, namespaces = Namespaces.NONE): void {
    const outer = this.#open.at(-1)?.scope ?? Namespaces.NONE;
    const scope = outer.enter(name, namespaces);
    this.#write(`<${name.lexical}\n`);
    if (scope.defaultUri !== outer.defaultUri) this.markup += ` xmlns="${escapeMarkup(scope.defaultUri)}"`;
    for (const [prefix, uri] of scope === outer ? [] : scope.bindings) {
      if (prefix !== "" && outer.uriOf(prefix) !== uri) this.markup += ` xmlns:${prefix}="${escapeMarkup(uri)}"`;
    }
    this.#open.push({ name, scope });
    this.#inStartTag = true;
  }

  attribute(name: QName, value: string): void {
    this.markup += ` ${name.lexical}="${escapeMarkup(value)}"`;
  }

  endElement(): void {
    this.#write(`</${this.#open.pop()?.name.lexical}>`);
  }

  text(value: string): void {
    this.#write(escapeMarkup(value));
  }

  rawText(value: string): void {
    this.#write(`<?${START_UNESCAPED}?>${escapeMarkup(value)}<?${END_UNESCAPED}?>`);
  }

  comment(value: string): void {
    this.#write(`<!--${value}-->`);
  }

  processingInstruction(target: string, value: string): void {
    this.#write(`<?${target} ${value}?>`);
  }

  #write(markup: string): void {
    this.markup += this.#inStartTag ? `>${markup}` : markup;
    this.#inStartTag = false;
  }
}
