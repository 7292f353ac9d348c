import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const IMAGO = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const BARE = fileURLToPath(new URL("bare.js", import.meta.url));
const START_LIMIT_MS = 30_000;
const REQUEST_LIMIT_MS = 120_000;
const KEPT_LOG_CHARACTERS = 2000;

/** A server in a process of its own, on a free loopback port. */
class Server {
  #child;
  #closed;
  #origin;
  log = "";

  constructor(nodeArguments, signal) {
    this.#child = spawn(process.execPath, nodeArguments, { signal, killSignal: "SIGKILL" });
    this.#closed = new Promise((resolve) => this.#child.once("close", resolve));
  }

  async listening() {
    this.#origin = await new Promise((resolve, reject) => {
      const read = (chunk) => {
        this.log = (this.log + chunk).slice(-KEPT_LOG_CHARACTERS);
        const address = /listening on (http:\/\/127\.0\.0\.1:\d+\/)/.exec(this.log);
        if (address) resolve(address[1]);
      };
      this.#child.stdout.on("data", read);
      this.#child.stderr.on("data", read);
      this.#child.on("error", reject);
      this.#child.once("close", () => reject(new Error("The server ended before it listened.")));
      setTimeout(() => reject(new Error("The server did not start listening.")), START_LIMIT_MS).unref();
    });
  }

  url(path) {
    return this.#origin + path;
  }

  /** Asks as wrk does, without compression. */
  async request(path) {
    const began = performance.now();
    const [response] = await once(get(this.url(path), { signal: AbortSignal.timeout(REQUEST_LIMIT_MS) }), "response");
    const body = await text(response);
    return { status: response.statusCode, body, milliseconds: performance.now() - began };
  }

  /** The milliseconds that a page takes. A wrong page is an error, never a figure. */
  async check({ path, holds }) {
    const { status, body, milliseconds } = await this.request(path);
    if (status !== 200) throw new Error(`/${path} answered with status ${status}.`);
    if (!body.includes(holds)) throw new Error(`/${path} is wrong: it lacks ${holds}`);
    return milliseconds;
  }

  /** The process's resident bytes, now and at their peak. Only Linux tells them. */
  memory() {
    if (process.platform !== "linux") return {};
    const status = readFileSync(`/proc/${this.#child.pid}/status`, "utf8");
    const bytes = (field) => 1024 * Number(new RegExp(`${field}:\\s+(\\d+) kB`).exec(status)[1]);
    return { resident: bytes("VmRSS"), peak: bytes("VmHWM") };
  }

  async stop() {
    this.#child.kill("SIGKILL");
    await this.#closed;
  }
}

async function withServer(nodeArguments, signal, measure) {
  const server = new Server(nodeArguments, signal);
  try {
    await server.listening();
    return await measure(server);
  } catch (error) {
    throw new Error(`${error.message}\nThe server's log ends:\n${server.log}`, { cause: error });
  } finally {
    await server.stop();
  }
}

/** Each measurement has a new server, so that none inherits another's caches or memory. */
export function withImago({ folder, signal }, measure, flags = []) {
  return withServer([IMAGO, "serve", folder, "--host", "127.0.0.1", "--port", "0", ...flags], signal, measure);
}

export function withBareServer({ signal }, measure) {
  return withServer([BARE], signal, measure);
}
