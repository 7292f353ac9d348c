import { Presets, SingleBar } from "cli-progress";
import { plainLines } from "../../site/logger.js";
import type { Address } from "./addresses.js";

/** The site's log lines for a page that failed. The report has those, with the pages that link there. */
const FAILED_PAGE = /^GET \S+ \d{3}: |^\/.* goes to map:handle-errors: /;

/** A bar on a terminal, and otherwise a line for each page that is rendered. */
export class Progress {
  readonly #logged = new Set<string>();
  #bar: SingleBar | undefined;

  /** Takes the site's log, and shows each message once. */
  readonly log = {
    write: (line: string): void => {
      const { msg }: { msg: string } = JSON.parse(line);
      if (FAILED_PAGE.test(msg) || this.#logged.has(msg)) return;
      this.#logged.add(msg);
      if (this.#bar) process.stderr.write("\r\x1b[K");
      plainLines.write(line);
    },
  };

  expect(count: number): void {
    if (this.#bar) {
      this.#bar.setTotal(this.#bar.getTotal() + count);
    } else if (process.stderr.isTTY) {
      const format = "{bar} {value}/{total} {address}";
      this.#bar = new SingleBar({ format, barsize: 24, clearOnComplete: true, linewrap: true }, Presets.shades_classic);
      this.#bar.start(count, 0, { address: "" });
    }
  }

  advance(): void {
    this.#bar?.increment();
  }

  rendered(address: Address): void {
    // The bar and its numbers take 40 columns.
    if (this.#bar) this.#bar.update({ address: address.slice(0, Math.max(0, process.stderr.columns - 40)) });
    else process.stdout.write(`rendered ${address}\n`);
  }

  stop(): void {
    this.#bar?.stop();
    this.#bar = undefined;
  }
}
