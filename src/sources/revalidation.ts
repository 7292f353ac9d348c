import { isDeepStrictEqual } from "node:util";
import { type Dependencies, noDependencies } from "./dependencies.js";
import type { PipelineCall } from "./pipeline-source.js";

// Supplied sources, unlike files, cannot be looked at without waiting. One that cannot be asked counts as changed.

/** Makes a call for a supplied source, and records the version that it finds. */
type RecordedCall = (call: PipelineCall, dependencies: Dependencies) => Promise<unknown>;

export function needsRevalidation({ urls, versions }: Dependencies): boolean {
  return urls.size > 0 || versions.size > 0;
}

/** Asks each URL's server whether the version that was read is still current. */
export async function urlsUnchanged(urls: Dependencies["urls"] | undefined, call: RecordedCall): Promise<boolean> {
  if (!urls?.size) return true;
  const now = noDependencies();
  await Promise.allSettled([...urls].map(([uri, since]) => call({ uri, wants: "nothing", since }, now)));
  return isDeepStrictEqual(now.urls, urls);
}

/** Asks for each of them again, from any thread. */
export async function revalidate({ urls, versions }: Dependencies, call: RecordedCall): Promise<boolean> {
  const now = noDependencies();
  await Promise.allSettled([...versions.keys()].map((uri) => call({ uri, wants: "nothing" }, now)));
  return (
    [...versions].every(([uri, { digest }]) => now.versions.get(uri)?.digest === digest) && urlsUnchanged(urls, call)
  );
}
