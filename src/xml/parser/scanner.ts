import { SaxesParser } from "saxes";
import { TreeBuilder } from "../builder.js";
import { AttributeDeclarations } from "../dtd/attributes.js";
import { Entities } from "../dtd/entities.js";
import type { EntityLoader } from "../dtd/external.js";
import { DtdReader } from "../dtd/read.js";
import { type Input, illFormed, type Place, sliceInput } from "../input.js";
import { ElementWriter, type TagAttribute } from "./elements.js";
import { explain, type OpenTag } from "./explain.js";

/** saxes takes an entity only as text. This holds the place of one with markup; no XML text can contain it. */
const PLACEHOLDER = "\0";
const NO_ATTRIBUTES: readonly TagAttribute[] = [];

interface Reference {
  readonly name: string;
  readonly input: Input;
  /** Where the `&` stands. */
  readonly offset: number;
}

/** What the scanners of one document and its entities share. */
export class Parse {
  readonly builder: TreeBuilder;
  readonly entities: Entities;
  readonly attributes = new AttributeDeclarations();
  readonly elements: ElementWriter;
  /** How many nodes have had their origin noted. */
  placed = 1;

  constructor(uri: string | undefined, loader: EntityLoader | undefined) {
    this.builder = new TreeBuilder(uri);
    this.entities = new Entities(loader);
    this.elements = new ElementWriter(this.builder, this.attributes, this.entities.expansion);
  }
}

/** Reads one document or entity with saxes, and writes its nodes to the tree. */
export class Scanner extends SaxesParser<{ xmlns: false; fragment: boolean }> {
  readonly #input: Input;
  readonly #parse: Parse;
  readonly #isFragment: boolean;
  readonly #outerUri: string;
  readonly #open: OpenTag[] = [];
  #closed: OpenTag | undefined;
  #attributes: TagAttribute[] | undefined;
  #inStartTag = false;
  /** The entities whose placeholders are in the text that saxes has yet to report. */
  #pending: Reference[] = [];
  /** Where the next node starts. */
  #mark: number;
  readonly #atMark: Place = () => this.#input.locate(this.#mark);

  /**
   * A fragment may have text and several elements at the top, and no prolog.
   * `outerUri` is that of the file which holds the element around it.
   */
  constructor(input: Input, parse: Parse, isFragment: boolean, outerUri: string = input.uri) {
    super({ xmlns: false, fragment: isFragment });
    this.#input = input;
    this.#parse = parse;
    this.#isFragment = isFragment;
    this.#outerUri = outerUri;
    // saxes does not report the white space that a document starts with.
    this.#mark = isFragment ? 0 : Math.max(input.text.search(/[^ \t\n]/), 0);
    this.ENTITIES = new Proxy({}, { get: (_, name: string) => this.#entity(name) });
    this.on("xmldecl", () => this.#passTo(this.position));
    this.on("doctype", () => this.#doctype());
    this.on("opentagstart", () => {
      this.#inStartTag = true;
    });
    this.on("attribute", (attribute) => {
      if (this.#attributes) this.#attributes.push(attribute);
      else this.#attributes = [attribute];
    });
    this.on("opentag", (tag) => this.#startTag(tag.name));
    this.on("closetag", () => this.#endTag());
    this.on("text", (text) => this.#text(text));
    this.on("cdata", (text) => {
      parse.builder.text(text);
      this.#passTo(this.position);
    });
    this.on("comment", (text) => {
      parse.builder.comment(text);
      // A comment is reported before its ">" is read.
      this.#passTo(this.position + 1);
    });
    this.on("processinginstruction", ({ target, body }) => this.#instruction(target, body));
  }

  scan(): void {
    this.write(this.#input.text).close();
  }

  override fail(message: string): never {
    const { position } = this;
    const innermost = this.#open.at(-1);
    throw explain({ message, input: this.#input, mark: this.#mark, position, closed: this.#closed, innermost });
  }

  #doctype(): void {
    const { builder, entities, attributes } = this.#parse;
    const dtd = new DtdReader(entities, attributes);
    builder.doctype(dtd.readDoctype(sliceInput(this.#input, this.#mark, this.position)));
    if (dtd.elementContent.size > 0) builder.facts.elementContent = dtd.elementContent;
    this.#passTo(this.position);
  }

  #startTag(name: string): void {
    const offset = this.#mark;
    this.#parse.elements.start(name, this.#attributes ?? NO_ATTRIBUTES, this.#atMark);
    this.#attributes = undefined;
    this.#inStartTag = false;
    this.#passTo(this.position);
    this.#open.push({ name, offset });
  }

  #endTag(): void {
    this.#closed = this.#open.pop();
    this.#parse.elements.end();
    this.#mark = this.position;
  }

  #instruction(target: string, body: string): void {
    if (target.includes(":")) throw illFormed(`the name in <?${target} …?> may not hold a colon.`, this.#atMark());
    this.#parse.builder.processingInstruction(target, body);
    this.#passTo(this.position);
  }

  #text(text: string): void {
    if (this.#pending.length > 0) this.#textWithEntities(text);
    else if (this.#open.length > 0 || this.#isFragment) this.#parse.builder.text(text);
    // Text outside the top element is an error, which saxes raises next.
    else if (/[^ \t\n]/.test(text)) return;
    // Text is reported after the next "<" is read.
    this.#passTo(this.position - 1);
  }

  #entity(name: string): string {
    const offset = this.position - name.length - 2;
    const place: Place = () => this.#input.locate(offset);
    const { entities } = this.#parse;
    if (this.#inStartTag) return entities.inAttribute(name, place);
    const input = entities.inContent(name, place, this.#input.uri);
    if (typeof input === "string") return input;
    this.#pending.push({ name, input, offset });
    return PLACEHOLDER;
  }

  #textWithEntities(text: string): void {
    const { builder, entities } = this.#parse;
    const outerUri = this.#open.length > 0 ? this.#input.uri : this.#outerUri;
    const pieces = text.split(PLACEHOLDER);
    for (const [index, { name, input, offset }] of this.#pending.entries()) {
      builder.text(pieces[index]);
      this.#passTo(offset);
      const reference = `&${name};`;
      const scanner = new Scanner(input, this.#parse, true, outerUri);
      entities.expansion.within(reference, input.text, this.#atMark, () => scanner.scan());
      this.#mark = offset + reference.length;
    }
    builder.text(pieces[this.#pending.length]);
    this.#pending = [];
  }

  /** Notes where the nodes that were just written came from, and moves the mark past them. */
  #passTo(end: number): void {
    const parse = this.#parse;
    const { facts, size } = parse.builder;
    if (parse.placed < size) {
      if (this.#open.length === 0 && this.#input.uri !== this.#outerUri) {
        facts.entityUris ??= new Map();
        facts.entityUris.set(parse.placed, this.#input.uri);
      }
      if (facts.positions) {
        const { line = 0, column = 0 } = this.#atMark();
        while (facts.positions.length < 2 * size) facts.positions.push(line, column);
      }
      parse.placed = size;
    }
    this.#mark = end;
  }
}
