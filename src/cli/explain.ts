import { plainLines } from "../site/logger.js";
import type { SiteOptions } from "../site/options.js";
import { OpenSite } from "../site/site.js";
import { visit } from "../tools/explain/visit.js";
import { Account } from "../tools/explain/account.js";
import { print } from "./print.js";

/** Prints how a page is made, or with `stage` the XML after that stage. False for an error status. */
export function explain(options: SiteOptions, path: string, stage?: number): Promise<boolean> {
  return stage === undefined ? printAccount(options, path) : printStage(options, path, stage);
}

async function printAccount(options: SiteOptions, path: string): Promise<boolean> {
  const log: string[] = [];
  const site = new OpenSite({ ...options, logDestination: { write: (line) => void log.push(line) } });
  const account = new Account(site);
  try {
    const { response } = await visit(path, async (request) => {
      const watched = await site.watch({ ...request, method: "HEAD" }, { fresh: true });
      account.add(request.url, watched);
      return watched;
    });
    await print(account.text());
    for (const line of log) {
      if (!account.tells(line)) plainLines.write(line);
    }
    return response.status < 400;
  } finally {
    await site.close();
  }
}

async function printStage(options: SiteOptions, path: string, stage: number): Promise<boolean> {
  const site = new OpenSite({ ...options, logDestination: plainLines });
  try {
    const { response, error } = await visit(path, (request) => site.watch(request, { fresh: true, stage }));
    const { location } = response.headers;
    if (location) site.log.error(`the page has no stages: it redirects to ${location}`);
    if (error || location) return false;
    await print(`${(await response.bytes()).toString().trimEnd()}\n`);
    return true;
  } finally {
    await site.close();
  }
}
