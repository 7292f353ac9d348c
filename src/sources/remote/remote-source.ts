import { ImagoError } from "../../base/errors.js";
import { type Limits, withLimits } from "../../base/limits.js";
import { parseXml } from "../../engine/xml/parse.js";
import type { Tree } from "../../engine/xml/tree.js";
import { answers, contentOf, type Pipelines } from "../pipeline-source.js";
import type { Content, Source } from "../source.js";
import { inStatedCharset } from "./charset.js";
import { addressOf } from "./credentials.js";

/** An `http:` or `https:` URL. The main thread fetches it, and is asked as it is for a pipeline. */
export class RemoteSource implements Source {
  /** Without credentials, since it becomes the base URI that a stylesheet can print. */
  readonly uri: string;
  readonly #written: string;
  readonly #calls: Pipelines;
  readonly #limits: Limits;

  constructor(uri: string, calls: Pipelines, limits: Limits) {
    if (!URL.canParse(uri)) {
      const message = `"${uri}" is not a valid URL. Check its host and port, and percent-encode any password.`;
      throw new ImagoError("IMAGO_BAD_SOURCE", message);
    }
    this.uri = addressOf(new URL(uri));
    this.#written = uri;
    this.#calls = calls;
    this.#limits = limits;
  }

  exists(): Promise<boolean> {
    return answers(this.#calls, this.#written);
  }

  async tree(): Promise<Tree> {
    return this.#parse(await this.content());
  }

  treeNow(): Tree {
    return this.#parse(this.contentNow());
  }

  async content(): Promise<Content> {
    return contentOf(await this.#calls.call({ uri: this.#written, wants: "bytes" }));
  }

  contentNow(): Content {
    return contentOf(this.#calls.callNow({ uri: this.#written, wants: "bytes" }));
  }

  file(): undefined {
    return undefined;
  }

  list(): Source[] {
    throw new ImagoError("IMAGO_NOT_FOUND", `${this.uri} is a URL, not a folder.`);
  }

  /** With no loader, so that another's document cannot pull in the site's files or pipelines. */
  #parse(content: Content): Tree {
    return withLimits(this.#limits, () => parseXml(inStatedCharset(content, this.uri), { uri: this.uri }));
  }
}
