import { ImagoError, type Location } from "../../base/errors.js";
import { BlockDecoder } from "./decode.js";
import type { AttributeDeclarations } from "./dtd/attributes.js";
import { Entities } from "./dtd/entities.js";
import type { EntityLoader } from "./dtd/external.js";
import { inputOf } from "./input.js";
import { Parse, Scanner } from "./parser/scanner.js";
import type { Receiver } from "./receiver.js";

/** A stretch of a document's text, in characters after line ends are normalised. */
export type Span = readonly [start: number, end: number];

export interface StreamOptions {
  readonly uri: string;
  /** Without a loader nothing outside the input is read. */
  readonly loadEntity?: EntityLoader;
  /** How to make the loader read a DTD that it has left unread. */
  readonly unreadRemedy?: string;
  /** The most characters that one text, tag, comment or DOCTYPE may have, since each is held whole. */
  readonly longestNode: number;
  /** Stretches between tags that are decoded but not parsed, in order. */
  readonly gaps?: readonly Span[];
}

/** Parses a document that comes in blocks of bytes, in memory that does not grow with its length. */
export class XmlStream {
  readonly #parse: Parse;
  readonly #scanner: Scanner;
  readonly #decoder: BlockDecoder;
  readonly #longestNode: number;
  readonly #gaps: Span[];
  #length = 0;

  constructor(out: Receiver, { uri, loadEntity, unreadRemedy, longestNode, gaps = [] }: StreamOptions) {
    this.#parse = new Parse(out, new Entities(loadEntity, unreadRemedy));
    this.#scanner = new Scanner(inputOf("", uri), this.#parse, false);
    this.#decoder = new BlockDecoder(uri, { text: (text) => this.#read(text), place: () => this.#placeOfEnd() });
    this.#longestNode = longestNode;
    this.#gaps = [...gaps];
  }

  /** The first block must hold the whole XML declaration. */
  write(block: Uint8Array): void {
    this.#decoder.write(block);
    const { text } = this.#scanner.unfinished;
    if (text.length <= this.#longestNode) return;
    const message =
      `the text or markup that starts here does not end within ${this.#longestNode.toLocaleString("en")} characters. ` +
      `Look for a comment, CDATA section or quote that is not closed, or for an "&" that should be &amp;.`;
    throw new ImagoError("IMAGO_LIMIT", message, this.place);
  }

  end(): void {
    this.#decoder.end();
    this.#scanner.close();
  }

  /** Where the node that the receiver is being given starts or, for one in an entity, the reference. */
  get place(): Location {
    return this.#scanner.place;
  }

  /** Of the tag that the receiver is being given, unless it stands in an entity. */
  get span(): Span | undefined {
    return this.#parse.entities.expansion.isExpanding ? undefined : this.#scanner.span;
  }

  /** The DOCTYPE that the receiver is being given, as it is written. */
  get doctypeText(): string {
    const [start, end] = this.#scanner.span;
    return this.#scanner.unfinished.text.slice(0, end - start);
  }

  get declaredAttributes(): AttributeDeclarations {
    return this.#parse.attributes;
  }

  #read(text: string): void {
    this.#parse.entities.expansion.allowForPiece(text.length);
    for (let rest = text; rest !== ""; ) {
      const [start, end] = this.#gaps.at(0) ?? [Infinity, Infinity];
      const isInGap = this.#length >= start;
      const piece = rest.slice(0, (isInGap ? end : start) - this.#length);
      if (isInGap) this.#scanner.skipPiece(piece);
      else this.#scanner.scanPiece(piece);
      this.#length += piece.length;
      if (this.#length === end) this.#gaps.shift();
      rest = rest.slice(piece.length);
    }
  }

  #placeOfEnd(): Location {
    const { unfinished } = this.#scanner;
    return unfinished.locate(unfinished.text.length);
  }
}
