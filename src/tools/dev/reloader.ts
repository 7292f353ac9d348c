import { createHmac, randomBytes, randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import type { FastifyInstance, FastifyReply } from "fastify";
import { LRUCache } from "lru-cache";
import type { Dependencies } from "../../sources/dependencies.js";
import { Snapshot } from "../../sources/stamp.js";
import { clientScript, OUTDATED_SCRIPT } from "./client.js";
import { allUnchanged, type Suppliers } from "../../sources/scheme.js";

const POLL_MS = 150;
const MOST_REDIRECTS = 10;

export type Reads = Pick<Dependencies, "files" | "versions">;

/**
 * Tells a browser when a file or record that its page read has changed. It compares stamps, as the cache does, so it
 * also sees files that were missing, editors that save by renaming, and network drives.
 *
 * A page holds a ticket. That buys a script with the channel of one visit, and a channel says only "change".
 */
export class Reloader {
  readonly #path: string;
  readonly #suppliers: () => Suppliers;
  readonly #secret = randomBytes(32);
  /** By ticket. */
  readonly #pages = new LRUCache<string, Reads>({ max: 1000 });
  /** By channel: what was read for a page, and for all that it has loaded. */
  readonly #visits = new LRUCache<string, Reads>({ max: 1000 });
  /** By URL, as last served. */
  readonly #served = new LRUCache<string, { reads: Reads; location: string | undefined }>({ max: 10_000 });
  readonly #listeners = new Map<ServerResponse, Reads>();
  /** Those that have been told. Their channels stay open and silent: a second event would restart a reload that takes its time. */
  readonly #told = new WeakSet<ServerResponse>();
  #isPolling = false;

  /** `path` is where its routes lie. */
  constructor(path: string, suppliers: () => Suppliers) {
    this.#path = path;
    this.#suppliers = suppliers;
  }

  /** The address of a page's script. It stays the same while its sources do, so the page's ETag does too. */
  scriptFor(reads: Reads): string {
    const digests = [...reads.versions].map(([uri, { digest }]) => [uri, digest]);
    const ticket = createHmac("sha256", this.#secret)
      .update(JSON.stringify([...reads.files, ...digests]))
      .digest("base64url");
    this.#pages.set(ticket, reads);
    return encodeURI(`${this.#path}/script/${ticket}`);
  }

  noteServed(url: string, reads: Reads, location: string | undefined): void {
    this.#served.set(url, { reads, location });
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
    const timer = setInterval(() => void this.#poll(), POLL_MS).unref();
    // Open channels would keep the server from closing.
    app.addHook("preClose", async () => {
      clearInterval(timer);
      for (const listener of this.#listeners.keys()) listener.destroy();
    });
  }

  #startVisit(ticket: string, reply: FastifyReply): void {
    const reads = this.#pages.get(ticket);
    reply.headers({ "content-type": "text/javascript; charset=utf-8", "cache-control": "no-store" });
    if (!reads) return void reply.send(OUTDATED_SCRIPT);
    const channel = randomUUID();
    this.#visits.set(channel, { files: new Map(reads.files), versions: new Map(reads.versions) });
    void reply.send(clientScript(encodeURI(`${this.#path}/channel/${channel}`)));
  }

  #listen(channel: string, reply: FastifyReply): void {
    const reads = this.#visits.get(channel);
    if (!reads) return refuse(reply);
    const { raw } = reply.hijack();
    raw.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-store" });
    raw.write("retry: 500\n\n");
    this.#listeners.set(raw, reads);
    raw.on("close", () => this.#listeners.delete(raw));
  }

  #addUsed(channel: string, urls: readonly string[], reply: FastifyReply): void {
    const reads = this.#visits.get(channel);
    if (!reads) return refuse(reply);
    const { files, versions } = reads;
    for (const url of urls) {
      let served = this.#served.get(url);
      for (let hops = 0; served && hops <= MOST_REDIRECTS; hops++) {
        for (const [path, stamp] of served.reads.files) files.set(path, files.get(path) ?? stamp);
        for (const [uri, version] of served.reads.versions) versions.set(uri, versions.get(uri) ?? version);
        served = served.location === undefined ? undefined : this.#served.get(served.location);
      }
    }
    void reply.code(204).send();
  }

  async #poll(): Promise<void> {
    if (this.#isPolling) return;
    this.#isPolling = true;
    const snapshot = new Snapshot();
    for (const [listener, { files, versions }] of this.#listeners) {
      if (this.#told.has(listener)) continue;
      if (snapshot.unchanged(files) && (await allUnchanged(this.#suppliers(), { versions }))) continue;
      listener.write("event: change\ndata:\n\n");
      this.#told.add(listener);
    }
    this.#isPolling = false;
  }
}

function refuse(reply: FastifyReply): void {
  void reply
    .code(403)
    .header("cache-control", "no-store")
    .send("This needs the ticket of a page. Load the page again.\n");
}
