import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { readXconf } from "../config/xconf.js";
import { ImagoError } from "../errors.js";
import type { Log } from "../log.js";
import { Threads } from "../pipeline/threads/threads.js";
import { scopeOf } from "../sitemap/route.js";
import { realPathOf } from "../sources/guard.js";
import { SiteFiles } from "../sources/sources.js";
import { Snapshot } from "../sources/stamp.js";
import { Exchange, type Services } from "./exchange.js";
import { createLogger } from "./logger.js";
import { bodyOf, locationOf, requestDataOf, type SiteRequest, SiteResponse } from "./messages.js";
import { basePathOf, rootSitemapOf, type SiteOptions, settingsOf } from "./options.js";
import { describeError, errorPage } from "./report.js";

const MEMORY_MB = 1024;
const NO_BODY = Buffer.alloc(0);

/** A site that answers requests. It needs no socket. */
export interface Site {
  /** Never rejects: a failure is a response with an error status, and a line in the log. */
  request(request: SiteRequest): Promise<SiteResponse>;
  close(): Promise<void>;
}

export async function createSite(options: SiteOptions = {}): Promise<Site> {
  return new OpenSite(options);
}

export class OpenSite implements Site {
  readonly log: Log;
  readonly basePath: string;
  readonly #services: Services;

  constructor(options: SiteOptions) {
    const root = realPathOf(resolve(options.folder ?? "."));
    const rootScope = scopeOf(pathToFileURL(rootSitemapOf(root)).href, "");
    const settings = settingsOf(root, options, readXconf(root));
    const log = createLogger(options);
    const threads = new Threads({
      entry: new URL("./render-thread.js", import.meta.url),
      setup: { settings, logLevel: options.logLevel ?? "info", budgetBytes: MEMORY_MB << 20 },
      heapMb: MEMORY_MB,
      log,
    });
    this.log = log;
    this.basePath = basePathOf(options);
    this.#services = { files: new SiteFiles(settings), rootScope, threads, log };
  }

  async request(request: SiteRequest): Promise<SiteResponse> {
    try {
      return await this.#respond(request);
    } catch (error) {
      return this.fail(request, ImagoError.from(error));
    }
  }

  /** Logs an error, and gives the page that a visitor sees for it. */
  fail({ method = "GET", url }: SiteRequest, error: ImagoError): SiteResponse {
    const description = describeError(error, this.#services.files.settings.root);
    this.log[error.status >= 500 ? "error" : "warn"](`${method} ${url} ${error.status}: ${description}`);
    return new SiteResponse(
      error.status,
      { "content-type": "text/html; charset=utf-8" },
      Buffer.from(errorPage(error)),
    );
  }

  close(): Promise<void> {
    return this.#services.threads.close();
  }

  async #respond(request: SiteRequest): Promise<SiteResponse> {
    if (this.basePath && request.url.split("?")[0] === this.basePath) {
      return new SiteResponse(302, { location: request.url.replace(/\?|$/, "/$&") }, NO_BODY);
    }
    const data = requestDataOf(request, this.basePath);
    const exchange = new Exchange(this.#services, data, new Snapshot());
    const answer = await exchange.answer(this.#services.rootScope, "bytes");
    if ("redirect" in answer) {
      return new SiteResponse(
        answer.status,
        { ...exchange.headers, location: locationOf(answer.redirect, data.requestUri) },
        NO_BODY,
      );
    }
    const { outcome } = answer;
    if ("error" in outcome) throw ImagoError.fromData(outcome.error);
    if ("tree" in outcome) throw new ImagoError("IMAGO_INTERNAL", "a pipeline gave a tree in place of bytes.");
    const { body, contentType } = outcome.output;
    const length = body instanceof Uint8Array ? body.length : body.size;
    const headers = {
      ...exchange.headers,
      ...outcome.headers,
      "content-type": contentType,
      "content-length": String(length),
    };
    return new SiteResponse(answer.status, headers, request.method === "HEAD" ? NO_BODY : bodyOf(body));
  }
}
