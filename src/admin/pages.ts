import { fileURLToPath } from "node:url";
import { escapeUTF8 } from "entities";
import type { FastifyReply } from "fastify";
import type { Log } from "../base/log.js";
import { toXmlCharacters } from "../engine/xml/legal-text.js";
import { OpenSite } from "../site/site.js";
import { newSecret } from "./credentials.js";
import { POLICY } from "./messages.js";
import { FEATURES } from "../features/index.js";

function packaged(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

/** Renders the pages with a site of its own, which answers while the served site's threads are all busy. */
export class Pages {
  readonly #log: Log;
  #site: OpenSite | undefined;

  constructor(log: Log) {
    this.#log = log;
  }

  /** `name` is the root element of the document that the stylesheets get. */
  async send(reply: FastifyReply, name: "status" | "sign-in" | "fault", data: object): Promise<FastifyReply> {
    this.#site ??= new OpenSite({
      features: FEATURES,
      folder: packaged("sitemaps/status"),
      allowPaths: [packaged("stylesheets"), packaged("xdocs/images")],
      workers: 1,
      cacheSize: 1 << 20,
      logLevel: "warn",
      logDestination: { write: (line) => this.#log.error(`the status page: ${JSON.parse(line).msg}`) },
    });
    const nonce = newSecret();
    const response = await this.#site.request({
      url: "/page",
      method: "POST",
      headers: { "content-type": "application/xml" },
      body: elementOf(name, { ...data, nonce }),
    });
    if (response.status !== 200) reply.code(response.status);
    return reply
      .header("content-security-policy", `${POLICY}; img-src data:; style-src 'nonce-${nonce}'`)
      .type("text/html; charset=utf-8")
      .send(response.body);
  }

  async close(): Promise<void> {
    await this.#site?.close();
  }
}

/** Plain data as XML: a property is a child element, and an array repeats it. */
function elementOf(name: string, value: unknown): string {
  if (value === undefined || value === false) return "";
  if (Array.isArray(value)) return value.map((item) => elementOf(name, item)).join("");
  const content =
    value instanceof Object
      ? Object.entries(value).map(([key, child]) => elementOf(key, child))
      : [escapeUTF8(toXmlCharacters(String(value as string | number | true)))];
  return `<${name}>${content.join("")}</${name}>`;
}
