import type { QName } from "./names.js";
import type { Namespaces } from "./namespaces.js";
import type { Doctype, Receiver } from "./receiver.js";

/** Passes every event on. A filter overrides those that it changes. */
export class Relay implements Receiver {
  protected readonly out: Receiver;

  constructor(out: Receiver) {
    this.out = out;
  }

  doctype(doctype: Doctype): void {
    this.out.doctype(doctype);
  }

  startElement(name: QName, namespaces?: Namespaces): void {
    this.out.startElement(name, namespaces);
  }

  attribute(name: QName, value: string): void {
    this.out.attribute(name, value);
  }

  endElement(): void {
    this.out.endElement();
  }

  text(value: string): void {
    this.out.text(value);
  }

  rawText(value: string): void {
    this.out.rawText(value);
  }

  comment(value: string): void {
    this.out.comment(value);
  }

  processingInstruction(target: string, value: string): void {
    this.out.processingInstruction(target, value);
  }
}
