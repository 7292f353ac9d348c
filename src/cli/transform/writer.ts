import { hash } from "node:crypto";
import { mkdir, stat, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { ImagoError, messageOf } from "../../base/errors.js";
import { realPathOf } from "../../base/paths.js";
import { print } from "../print.js";
import type { Written } from "./thread.js";

/** Writes each result whole or not at all, and none over an input or over another result. */
export class ResultWriter {
  readonly #inputs: ReadonlySet<string>;
  readonly #written = new Map<string, { readonly from: string; readonly digest: string }>();

  constructor(inputs: readonly string[]) {
    this.#inputs = new Set(inputs.map((path) => realPathOf(resolve(path))));
  }

  /** `from` names the document that the results were made from. */
  async write(results: readonly Written[], from: string): Promise<void> {
    const places = await Promise.all(results.map((result) => this.#admit(result)));
    for (const [at, { path, bytes }] of results.entries()) {
      const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
      const place = places[at];
      try {
        if (path === undefined) await printWhole(buffer);
        else if (place) await replace(place.real, buffer);
        else await writeFile(path, buffer);
      } catch (error) {
        throw refusal(path ?? "standard output", `${messageOf(error)}.`);
      }
      if (place) this.#written.set(place.real, { from, digest: place.digest });
    }
  }

  /** Undefined for a device or a pipe, which must not be replaced. */
  async #admit({ path, bytes }: Written): Promise<{ real: string; digest: string } | undefined> {
    if (path === undefined) return undefined;
    const stats = await stat(path).catch(() => undefined);
    if (stats?.isDirectory()) throw refusal(path, "it is a folder.");
    if (stats && !stats.isFile()) return undefined;
    const real = realPathOf(path);
    if (this.#inputs.has(real)) throw refusal(path, "it is an input. Give -o another folder.");
    const digest = hash("sha256", bytes);
    const earlier = this.#written.get(real);
    if (earlier && earlier.digest !== digest) {
      throw refusal(path, `it holds a result of ${earlier.from}. Give each document a command, with its own -o.`);
    }
    return { real, digest };
  }
}

/** On a terminal, what follows starts on a new line. */
async function printWhole(bytes: Buffer): Promise<void> {
  await print(bytes);
  if (process.stdout.isTTY && bytes.length > 0 && bytes.at(-1) !== 0x0a) await print("\n");
}

async function replace(path: string, bytes: Buffer): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, bytes, { fsync: false });
}

function refusal(path: string, reason: string): ImagoError {
  return new ImagoError("IMAGO_CONFIGURATION", `${path} cannot be written: ${reason}`);
}
