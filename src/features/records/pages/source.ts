import { ImagoError } from "../../../base/errors.js";
import { parseXml } from "../../../engine/xml/parse.js";
import type { Tree } from "../../../engine/xml/tree.js";
import { answers, contentOf, type Pipelines } from "../../../sources/pipeline-source.js";
import { parseRecordUri, type RecordAddress, recordUri } from "./uri.js";
import type { Content, Source } from "../../../sources/source.js";

/**
 * A `records:` URI. The main thread looks it up, and is asked as it is for a pipeline. Only a record has content, but
 * asking whether a collection exists makes the result depend on all of it.
 */
export class RecordSource implements Source {
  readonly uri: string;
  readonly address: RecordAddress;
  readonly #calls: Pipelines;

  constructor(uri: string, calls: Pipelines) {
    this.address = parseRecordUri(uri);
    this.uri = recordUri(this.address);
    this.#calls = calls;
  }

  exists(): Promise<boolean> {
    return answers(this.#calls, this.uri);
  }

  async tree(): Promise<Tree> {
    return parseXml((await this.content()).bytes, { uri: this.uri });
  }

  treeNow(): Tree {
    return parseXml(this.contentNow().bytes, { uri: this.uri });
  }

  async content(): Promise<Content> {
    return contentOf(await this.#calls.call({ uri: this.uri, wants: "bytes" }));
  }

  contentNow(): Content {
    return contentOf(this.#calls.callNow({ uri: this.uri, wants: "bytes" }));
  }

  file(): undefined {
    return undefined;
  }

  list(): Source[] {
    throw new ImagoError("IMAGO_NOT_FOUND", `${this.uri} is not a folder. The records generator lists records.`);
  }
}
