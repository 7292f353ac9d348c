import type PQueue from "p-queue";
import { type Address, baseOf, targetOf } from "./addresses.js";
import { Limits } from "./limits.js";
import type { Page } from "./page.js";

export interface Crawl {
  readonly pages: Map<Address, Page>;
  /** For each address, the pages that link to it. */
  readonly holders: Map<Address, Set<Address>>;
  /** The addresses that a limit left out, by the reason. */
  readonly leftOut: Map<string, Address[]>;
}

interface Crawler {
  readonly basePath: string;
  readonly queue: PQueue;
  visit(address: Address): Promise<Page | undefined>;
  onFound(count: number): void;
}

/** Goes one link further in each round, so that the limits cut at the same pages in every run. */
export async function crawl(starts: readonly Address[], crawler: Crawler): Promise<Crawl> {
  const pages: Crawl["pages"] = new Map();
  const holders: Crawl["holders"] = new Map(starts.map((address) => [address, new Set()]));
  const leftOut: Crawl["leftOut"] = new Map();
  const limits = new Limits();
  let round = [...holders.keys()];
  for (let steps = 1; round.length > 0; steps++) {
    crawler.onFound(round.length);
    const visited = await crawler.queue.addAll(round.map((address) => () => crawler.visit(address)));
    round = [];
    for (const page of visited.filter((each) => each !== undefined)) {
      pages.set(page.address, page);
      for (const address of addressesIn(page, crawler.basePath)) {
        const known = holders.get(address);
        holders.set(address, (known ?? new Set<Address>()).add(page.address));
        if (known) continue;
        const refusal = limits.refusal(address, steps);
        if (refusal === undefined) round.push(address);
        else if (leftOut.has(refusal)) leftOut.get(refusal)?.push(address);
        else leftOut.set(refusal, [address]);
      }
    }
  }
  return { pages, holders, leftOut };
}

function addressesIn(page: Page, basePath: string): Address[] {
  const base = baseOf(page);
  return page.links.flatMap((link) => targetOf(link, base, basePath)?.address ?? []);
}
