import { isDeepStrictEqual } from "node:util";
import { type Dependencies, noDependencies } from "./dependencies.js";
import type { PipelineCall } from "./pipeline-source.js";

// URLs and records, unlike files, cannot be looked at without waiting. One that cannot be asked counts as changed.

/** Makes a call for a URL or a record, and records the version that it finds. */
export type RecordedCall = (call: PipelineCall, dependencies: Dependencies) => Promise<unknown>;

export function needsRevalidation({ urls, records }: Dependencies): boolean {
  return urls.size > 0 || records.size > 0;
}

/** Asks each URL's server whether the version that was read is still current. */
export async function urlsUnchanged(urls: Dependencies["urls"], call: RecordedCall): Promise<boolean> {
  if (urls.size === 0) return true;
  const now = noDependencies();
  await Promise.allSettled([...urls].map(([uri, since]) => call({ uri, wants: "nothing", since }, now)));
  return isDeepStrictEqual(now.urls, urls);
}

/** Asks for each record and URL again. */
export async function revalidate({ urls, records }: Dependencies, call: RecordedCall): Promise<boolean> {
  const now = noDependencies();
  await Promise.allSettled([...records.keys()].map((uri) => call({ uri, wants: "nothing" }, now)));
  return (
    [...records].every(([uri, { digest }]) => now.records.get(uri)?.digest === digest) && urlsUnchanged(urls, call)
  );
}
