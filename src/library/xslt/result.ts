import { XmlNode } from "../../engine/xml/node.js";
import { Tree } from "../../engine/xml/tree.js";
import { serializeToText } from "../../engine/xpath/serialize/index.js";
import { hasPrincipal, type Result as Made, type Results } from "../../engine/xslt/all-results.js";
import { serializeResult, withDefaults } from "../../engine/xslt/serialize.js";
import type { Result, Transformation, Value } from "./api.js";
import { fromItem } from "./values.js";

class LocalResult implements Result {
  readonly #made: Made;

  constructor(made: Made) {
    this.#made = made;
  }

  get method(): string {
    return withDefaults(this.#made.content, this.#made.output)[1].method ?? "xml";
  }

  bytes(): Uint8Array {
    return serializeResult(this.#made.content, this.#made.output);
  }

  text(): string {
    return serializeToText(...withDefaults(this.#made.content, this.#made.output));
  }

  values(): Value[] {
    const { content } = this.#made;
    return (content instanceof Tree ? [new XmlNode(content)] : content).map(fromItem);
  }
}

export class LocalTransformation extends LocalResult implements Transformation {
  readonly documents: ReadonlyMap<string, Result>;
  readonly hasPrincipal: boolean;

  constructor(results: Results) {
    super(results.principal);
    this.documents = new Map([...results.others].map(([uri, made]) => [uri, new LocalResult(made)]));
    this.hasPrincipal = hasPrincipal(results);
  }
}
