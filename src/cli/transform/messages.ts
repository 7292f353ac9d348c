import { readFileSync, statSync } from "node:fs";
import { Presets, SingleBar } from "cli-progress";
import { ImagoError } from "../../base/errors.js";
import { pathOfUri } from "../../base/uri.js";
import { counted } from "../../base/wording.js";
import { describeError, relativeToSite } from "../../site/report.js";
import { excerptFrom } from "../../tools/explain/excerpt.js";
import type { Given } from "./thread.js";

/** All that the command writes to standard error. Progress is a bar on a terminal, and else a line a document. */
export class Messages {
  readonly #total: number;
  readonly #bar: SingleBar | undefined;
  #started = 0;

  /** A bar would be mixed with results on the same terminal. */
  constructor(total: number, printsResults: boolean) {
    this.#total = total;
    if (total < 2 || !process.stderr.isTTY || (printsResults && process.stdout.isTTY)) return;
    const format = "{bar} {value}/{total} {name}";
    const options = { format, barsize: 24, clearOnComplete: true, linewrap: true, gracefulExit: false };
    this.#bar = new SingleBar(options, Presets.shades_classic);
    this.#bar.start(total, 0, { name: "compiling" });
  }

  /** The text may quote a document, which must not reach the terminal as an escape sequence. */
  say(text: string): void {
    process.stderr.write(`${this.#bar ? "\r\x1b[K" : ""}${text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD")}\n`);
  }

  starting(name: string): void {
    // The bar and its numbers take 40 columns.
    const shown = name.replace(/\p{Cc}/gu, "\uFFFD").slice(0, Math.max(0, process.stderr.columns - 40));
    this.#bar?.update(this.#started, { name: shown });
    this.#started++;
    if (!this.#bar && this.#total > 1) this.say(`[${this.#started}/${this.#total}] ${name}`);
  }

  /** `inputs` has what cannot be read a second time. */
  failure(thrown: unknown, inputs: readonly (Given | undefined)[], document?: string): void {
    const error = ImagoError.from(thrown);
    const [cause, ...trail] = describeError(error).split(/\n(?= {2}in )/);
    const { location } = error;
    const read = (uri: string) => inputs.find((each) => each?.uri === uri)?.bytes ?? bytesAt(uri);
    const excerpt = location && excerptFrom(location, read)?.replace(/^/gm, "  ");
    if (document !== undefined && this.#total > 1) trail.push(`  while transforming ${document}`);
    this.say([`imago: ${shortened(cause)}`, ...(excerpt ? [excerpt] : []), ...trail.map(shortened)].join("\n"));
  }

  finish(failures: number): void {
    this.#bar?.stop();
    if (this.#started < 2) return;
    const done = `Transformed ${counted(this.#started - failures, "document")}`;
    this.say(failures === 0 ? `${done}.` : `${done}; ${failures} failed.`);
  }
}

function bytesAt(uri: string): Uint8Array | undefined {
  const path = pathOfUri(uri);
  return statSync(path).isFile() ? readFileSync(path) : undefined;
}

/** Files are named by paths, from the current folder where they lie in it. */
function shortened(text: string): string {
  const withPaths = text.replace(/file:\/\/\/[^\s"]+/g, (uri) => pathOfUri(uri.replace(/[?#]/g, encodeURIComponent)));
  return process.cwd() === "/" ? withPaths : relativeToSite(withPaths, process.cwd());
}
