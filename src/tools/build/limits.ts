import { count } from "../../base/wording.js";
import type { Address } from "./addresses.js";

const MOST_PAGES = 100_000;
const MOST_QUERIES = 10_000;
const MOST_STEPS = 1000;
const MOST_REPEATS = 5;
const LONGEST_ADDRESS = 2000;

/** Bounds the link spaces that have no end: calendars, filters that combine, paths that grow. */
export class Limits {
  readonly #queries = new Map<string, number>();
  #pages = 0;

  /** Counts a new address in, or says why it is left out. */
  refusal(address: Address, steps: number): string | undefined {
    const [path] = address.split("?");
    const queries = this.#queries.get(path) ?? 0;
    if (address.length > LONGEST_ADDRESS) return `the address is longer than ${count(LONGEST_ADDRESS)} characters`;
    if (repeatsAName(path)) return `the path repeats a name more than ${MOST_REPEATS} times`;
    if (steps > MOST_STEPS) return `the page is more than ${count(MOST_STEPS)} links from a start page`;
    if (queries >= MOST_QUERIES) return `${path} is linked with more than ${count(MOST_QUERIES)} queries`;
    if (this.#pages >= MOST_PAGES) return `the site has more than ${count(MOST_PAGES)} addresses`;
    this.#queries.set(path, queries + 1);
    this.#pages++;
    return undefined;
  }
}

function repeatsAName(path: string): boolean {
  const names = path.split("/").slice(1).sort();
  return names.some((name, index) => name === names[index + MOST_REPEATS]);
}
