import { resolve } from "node:path";
import { counted } from "../../base/wording.js";
import { updateMatches } from "../../features/records/update.js";
import { plainLines } from "../../site/logger.js";
import type { SiteOptions } from "../../site/options.js";
import { recordStylesheet } from "../../features/records/stylesheet.js";
import { startServices } from "../../site/start.js";
import { realPathOf } from "../../base/paths.js";
import { print } from "../print.js";
import { storeOf } from "../../features/records/pages/scheme.js";

/** Passes every match of a query through a stylesheet. Whoever names that may have it read, in the site or not. */
export async function updateMany(
  options: SiteOptions,
  name: string,
  query: string,
  stylesheet: string,
  parameters: Record<string, string>,
): Promise<void> {
  const path = realPathOf(resolve(stylesheet));
  const allowPaths = [...(options.allowPaths ?? []), path];
  const services = startServices({ ...options, allowPaths, logDestination: plainLines });
  try {
    const count = await updateMatches(storeOf(services), name, query, recordStylesheet(services, path, parameters));
    await print(`Updated ${counted(count, "record")} in ${name}.\n`);
  } finally {
    await services.close();
  }
}
