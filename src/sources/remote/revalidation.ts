import { isDeepStrictEqual } from "node:util";
import { type Dependencies, noDependencies } from "../dependencies.js";
import type { PipelineCall } from "../pipeline-source.js";

/** Makes a call for a URL, and records the version that it finds. */
export type UrlCall = (call: PipelineCall, dependencies: Dependencies) => Promise<unknown>;

/** Asks each URL's server whether the version that was read is still current. One that fails counts as changed. */
export async function urlsUnchanged(urls: Dependencies["urls"], call: UrlCall): Promise<boolean> {
  const now = noDependencies();
  await Promise.allSettled([...urls].map(([uri, since]) => call({ uri, wants: "nothing", since }, now)));
  return isDeepStrictEqual(now.urls, urls);
}
