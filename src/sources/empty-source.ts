import { ImagoError } from "../base/errors.js";
import { TreeBuilder } from "../engine/xml/builder.js";
import { parseXml } from "../engine/xml/parse.js";
import type { Tree } from "../engine/xml/tree.js";
import type { Content, Source } from "./source.js";

/** Enough to keep markup out of the name. The parser checks the rest. */
const PLAIN_NAME = /^[^\s<>/&"'=!?:]*$/;

/** `empty:` is a document with nothing in it, and `empty:NAME` one with an empty root element. */
export class EmptySource implements Source {
  readonly uri: string;
  readonly #markup: string;

  constructor(uri: string) {
    const name = uri.slice("empty:".length).trim();
    if (!PLAIN_NAME.test(name)) {
      throw new ImagoError(
        "IMAGO_BAD_SOURCE",
        `"${uri}" must be empty: alone, or with an element name, as in empty:page.`,
      );
    }
    this.uri = uri;
    this.#markup = name && `<${name}/>`;
  }

  async exists(): Promise<boolean> {
    return true;
  }

  async tree(): Promise<Tree> {
    return this.treeNow();
  }

  treeNow(): Tree {
    return this.#markup ? parseXml(this.#markup, { uri: this.uri }) : new TreeBuilder(this.uri).finish();
  }

  async content(): Promise<Content> {
    return this.contentNow();
  }

  contentNow(): Content {
    return { bytes: new TextEncoder().encode(this.#markup), contentType: "text/xml" };
  }

  file(): undefined {
    return undefined;
  }

  list(): Source[] {
    throw new ImagoError("IMAGO_NOT_FOUND", `${this.uri} is a document, not a folder.`);
  }
}
