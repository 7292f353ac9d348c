import { createHmac, randomBytes, randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import type { FastifyInstance, FastifyReply } from "fastify";
import { LRUCache } from "lru-cache";
import { Snapshot, type Stamp } from "../../sources/stamp.js";
import { clientScript } from "./client.js";

const POLL_MS = 150;
const MOST_REDIRECTS = 10;

type Files = ReadonlyMap<string, Stamp>;

/**
 * Tells a browser when a file that its page read has changed. It compares stamps, as the cache does, so it also sees
 * files that were missing, editors that save by renaming, and network drives.
 *
 * A page holds a ticket. That buys a script with the channel of one visit, and a channel says only "change".
 */
export class Reloader {
  readonly #path: string;
  readonly #secret = randomBytes(32);
  /** By ticket. */
  readonly #pages = new LRUCache<string, Files>({ max: 1000 });
  /** By channel: the files of a page, and of all that it has loaded. */
  readonly #visits = new LRUCache<string, Map<string, Stamp>>({ max: 1000 });
  /** By URL, as last served. */
  readonly #served = new LRUCache<string, { files: Files; location: string | undefined }>({ max: 10_000 });
  readonly #listeners = new Map<ServerResponse, Files>();

  /** `path` is where its routes lie. */
  constructor(path: string) {
    this.#path = path;
  }

  /** The address of a page's script. It stays the same while the files do, so the page's ETag does too. */
  scriptFor(files: Files): string {
    const ticket = createHmac("sha256", this.#secret)
      .update(JSON.stringify([...files]))
      .digest("base64url");
    this.#pages.set(ticket, files);
    return encodeURI(`${this.#path}/script/${ticket}`);
  }

  noteServed(url: string, files: Files, location: string | undefined): void {
    this.#served.set(url, { files, location });
  }

  addRoutes(app: FastifyInstance): void {
    type Keyed = { Params: { key: string }; Body: Buffer | undefined };
    // To the router, one colon starts a parameter.
    const prefix = this.#path.replaceAll(":", "::");
    app.get<Keyed>(`${prefix}/script/:key`, ({ params }, reply) => this.#startVisit(params.key, reply));
    app.get<Keyed>(`${prefix}/channel/:key`, ({ params }, reply) => this.#listen(params.key, reply));
    app.post<Keyed>(`${prefix}/channel/:key`, ({ params, body }, reply) => {
      this.#addUsed(params.key, body?.toString().split("\n") ?? [], reply);
    });
    const timer = setInterval(() => this.#poll(), POLL_MS).unref();
    // Open channels would keep the server from closing.
    app.addHook("preClose", async () => {
      clearInterval(timer);
      for (const listener of this.#listeners.keys()) listener.destroy();
    });
  }

  #startVisit(ticket: string, reply: FastifyReply): void {
    const files = this.#pages.get(ticket);
    if (!files) return refuse(reply);
    const channel = randomUUID();
    this.#visits.set(channel, new Map(files));
    void reply
      .headers({ "content-type": "text/javascript; charset=utf-8", "cache-control": "no-store" })
      .send(clientScript(encodeURI(`${this.#path}/channel/${channel}`)));
  }

  #listen(channel: string, reply: FastifyReply): void {
    const files = this.#visits.get(channel);
    if (!files) return refuse(reply);
    const { raw } = reply.hijack();
    raw.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-store" });
    raw.write("retry: 500\n\n");
    this.#listeners.set(raw, files);
    raw.on("close", () => this.#listeners.delete(raw));
  }

  #addUsed(channel: string, urls: readonly string[], reply: FastifyReply): void {
    const files = this.#visits.get(channel);
    if (!files) return refuse(reply);
    for (const url of urls) {
      let served = this.#served.get(url);
      for (let hops = 0; served && hops <= MOST_REDIRECTS; hops++) {
        for (const [path, stamp] of served.files) files.set(path, files.get(path) ?? stamp);
        served = served.location === undefined ? undefined : this.#served.get(served.location);
      }
    }
    void reply.code(204).send();
  }

  #poll(): void {
    const snapshot = new Snapshot();
    for (const [listener, files] of this.#listeners) {
      if (snapshot.unchanged(files)) continue;
      // Once only, and the channel stays open: a second event would restart a reload that takes its time.
      listener.write("event: change\ndata:\n\n");
      this.#listeners.set(listener, new Map());
    }
  }
}

function refuse(reply: FastifyReply): void {
  void reply
    .code(403)
    .header("cache-control", "no-store")
    .send("This needs the ticket of a page. Load the page again.\n");
}
