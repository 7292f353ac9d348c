import { Agent } from "node:http";
import { ask } from "./client.js";

const CODINGS = ["identity", "gzip", "br"];

/** A client with connections of its own, which checks each page that it gets. */
export class Visitor {
  #agent = new Agent({ keepAlive: true });
  /** What it holds of the pages that it asks for conditionally. */
  #kept = new Map();
  #sites;

  constructor({ sites, inputs }, dice) {
    this.#sites = sites;
    this.inputs = inputs;
    this.dice = dice;
  }

  anyServer() {
    return this.dice.pick(this.#sites).server;
  }

  ask(path, options) {
    return ask(this.anyServer(), path, { agent: this.#agent, ...options });
  }

  /** The page must show its token, each of `inputs` in a permitted version, each of `values`, and no other mark. */
  async page(path, { inputs = [], token = this.dice.token(), values = {}, conditional, ...options }) {
    const url = path.includes("?") ? path : `${path}?token=${token}`;
    const kept = conditional && this.#kept.get(url);
    const headers = { "accept-encoding": this.dice.pick(CODINGS), ...options.headers };
    if (kept) Object.assign(headers, { "accept-encoding": kept.coding, "if-none-match": kept.headers.etag });
    const versionsOf = this.inputs.watch();
    const response = await this.ask(url, { ...options, headers, statuses: kept ? [200, 304] : [200] });
    const page = response.status === 304 ? kept : { ...response, coding: headers["accept-encoding"] };
    if (conditional) this.#kept.set(url, page);
    const fault = faultOf(page.body.toString(), ["sitemap", "stylesheet", ...inputs], { token, ...values }, versionsOf);
    if (fault) throw new Error(`/${url} (${response.status}, ${response.headers["cache-status"]}): ${fault}`);
  }

  async failure(path, status, code) {
    const { body } = await this.ask(path, { statuses: [status] });
    if (!body.includes(code)) throw new Error(`/${path}: the error page lacks ${code}`);
  }

  leave() {
    this.#agent.destroy();
  }
}

function faultOf(text, inputs, values, versionsOf) {
  if (!text.trimEnd().endsWith("</html>")) return "it is cut short";
  const marks = [...text.matchAll(/\[(\w+)=([^\]]*)\]/g)];
  const sorted = (names) => names.toSorted((one, other) => one.localeCompare(other)).join(", ");
  const [found, wanted] = [sorted(marks.map(([, name]) => name)), sorted([...inputs, ...Object.keys(values)])];
  if (found !== wanted) return `it is made from ${found}, not from ${wanted}`;
  for (const [mark, name, value] of marks) {
    if (name in values) {
      if (value !== values[name]) return `it has ${mark}, not ${values[name]}`;
      continue;
    }
    const { oldest, newest } = versionsOf(name);
    if (!(Number(value) >= oldest && Number(value) <= newest)) return `it has ${mark}, not ${oldest} to ${newest}`;
  }
  return undefined;
}
