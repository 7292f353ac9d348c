import { openRecords } from "../../features/records/open.js";
import type { RecordStore } from "../../features/records/store.js";
import { rootOf, rootSitemapOf, settingsOf } from "../../site/options.js";
import { FEATURES } from "../../features/index.js";

export interface StoreFlags {
  readonly site: string;
  readonly state?: string;
}

/** Works on a site's records without starting the site. */
export async function withStore<Result>(
  { site, state }: StoreFlags,
  work: (store: RecordStore) => Promise<Result>,
): Promise<Result> {
  const options = { features: FEATURES, folder: site, state };
  // It refuses a mistyped folder, which an import would otherwise make.
  rootSitemapOf(rootOf(options));
  const store = openRecords(settingsOf(options));
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}
