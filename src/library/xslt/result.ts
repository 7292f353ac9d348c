import { XmlNode } from "../../engine/xml/node.js";
import type { Tree } from "../../engine/xml/tree.js";
import type { OutputDefinition } from "../../engine/xslt/output.js";
import { defaultMethod, serializeResult } from "../../engine/xslt/serialize.js";
import { decodeText } from "../../engine/xml/plain-text.js";
import type { Transformation, Value } from "./api.js";
import { fromItem } from "./values.js";

export class LocalResult implements Transformation {
  readonly documents: ReadonlyMap<string, LocalResult>;
  readonly #content: Tree;
  readonly #output: OutputDefinition;

  constructor(content: Tree, output: OutputDefinition = {}, documents = new Map<string, LocalResult>()) {
    this.#content = content;
    this.#output = output;
    this.documents = documents;
  }

  get isEmpty(): boolean {
    return this.#content.size === 1;
  }

  get method(): string {
    return this.#output.method ?? defaultMethod(new XmlNode(this.#content).children());
  }

  bytes(): Uint8Array {
    return serializeResult(this.#content, this.#output);
  }

  text(): string {
    return decodeText(this.bytes(), { uri: "", encoding: this.#output.encoding });
  }

  values(): Value[] {
    return [fromItem(new XmlNode(this.#content))];
  }
}
