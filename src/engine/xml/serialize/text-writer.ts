import type { Receiver } from "../receiver.js";
import { PLAIN_TEXT } from "./escaping.js";
import type { ByteSink } from "./sink.js";

/** Writes the text nodes alone, unescaped. */
export class TextWriter implements Receiver {
  readonly #sink: ByteSink;

  constructor(sink: ByteSink) {
    this.#sink = sink;
  }

  text(value: string): void {
    this.#sink.content(value, PLAIN_TEXT);
  }

  rawText(value: string): void {
    this.text(value);
  }

  doctype(): void {}
  startElement(): void {}
  attribute(): void {}
  endElement(): void {}
  comment(): void {}
  processingInstruction(): void {}
}
