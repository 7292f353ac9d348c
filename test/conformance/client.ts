import { once } from "node:events";
import { type IncomingHttpHeaders, type IncomingMessage, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { headAndBody } from "./case-file.js";
import { decode, describeBinary } from "./compare.js";
import type { Server } from "./server.js";

/** One case's browser: its cookies and the last response. */
export class Client {
  readonly #server: Server;
  readonly #caseName: string;
  readonly #cookies = new Map<string, string>();
  #status = 0;
  #headers: IncomingHttpHeaders = {};
  #body: Buffer = Buffer.alloc(0);

  constructor(server: Server, caseName: string) {
    this.#server = server;
    this.#caseName = caseName;
  }

  async send(method: string, target: string, text: string) {
    const { headers, body } = headAndBody(text.replace(/\{last:([\w-]+)\}/g, (_, name) => this.#last(name) ?? ""));
    if (this.#cookies.size > 0) headers.cookie ??= [...this.#cookies].map((pair) => pair.join("=")).join("; ");
    const path = target.startsWith("/") ? target : `/${this.#caseName}/${target.replace(/^\.\//, "")}`;
    // Not fetch, which would normalise the path and add headers of its own.
    const sent = request({ host: "127.0.0.1", port: this.#server.port, method, path, headers, agent: false });
    sent.end(body.replace(/\n$/, ""));
    const [response] = (await once(sent, "response")) as [IncomingMessage];
    this.#status = response.statusCode ?? 0;
    this.#headers = response.headers;
    this.#body = await buffer(response);
    for (const cookie of response.headers["set-cookie"] ?? []) {
      const [name, ...value] = cookie.split(";")[0].split("=");
      this.#cookies.set(name, value.join("="));
    }
  }

  header(name: string) {
    if (name === "status") return String(this.#status);
    const value = this.#portable(this.#last(name) ?? "(absent)");
    if (name === "content-type") return value.split(";")[0].trim();
    return name === "location" ? value.replace(/^http:\/\/HOST/, "") : value;
  }

  text(mode: string) {
    if (mode === "bytes" || mode === "format") return describeBinary(this.#body, mode);
    return this.#portable(decode(this.#body, this.#last("content-type") ?? ""));
  }

  #last(name: string) {
    return [this.#headers[name]].flat().at(-1);
  }

  #portable(text: string) {
    return text.replaceAll(`127.0.0.1:${this.#server.port}`, "HOST").replaceAll(this.#server.folder, "SITE");
  }
}
