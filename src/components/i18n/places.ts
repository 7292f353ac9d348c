import type { Receiver } from "../../engine/xml/receiver.js";
import { Relay } from "../../engine/xml/relay.js";
import type { XmlWriter } from "../../engine/xml/xml.js";

/** An escape, `\{` or `\\`, or a place, `{name}`. */
const SPECIAL = /(\\[{\\]|\{[^{}]*\})/;

/** Passes a message on with its places filled. A place without a parameter is left empty. */
export class PlaceFiller extends Relay {
  readonly #parameters: ReadonlyMap<string, XmlWriter> | undefined;

  constructor(out: Receiver, parameters?: ReadonlyMap<string, XmlWriter>) {
    super(out);
    this.#parameters = parameters;
  }

  override text(value: string): void {
    for (const [index, piece] of value.split(SPECIAL).entries()) {
      if (index % 2 === 0) this.out.text(piece);
      else if (piece.startsWith("\\")) this.out.text(piece.slice(1));
      else this.#parameters?.get(piece.slice(1, -1))?.(this.out);
    }
  }

  /** A comment in a message is a note to its translators. */
  override comment(): void {}
}
