import { resolve } from "node:path";
import { readXconf } from "../../config/xconf.js";
import { openRecords } from "../../features/records/open.js";
import type { RecordStore } from "../../features/records/store.js";
import { rootSitemapOf, settingsOf } from "../../site/options.js";
import { realPathOf } from "../../sources/guard.js";

export interface StoreFlags {
  readonly site: string;
  readonly state?: string;
}

/** Works on a site's records without starting the site. */
export async function withStore<Result>(
  { site, state }: StoreFlags,
  work: (store: RecordStore) => Promise<Result>,
): Promise<Result> {
  const root = realPathOf(resolve(site));
  // It refuses a mistyped folder, which an import would otherwise make.
  rootSitemapOf(root);
  const store = openRecords(settingsOf(root, { folder: site, state }, readXconf(root)));
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}
