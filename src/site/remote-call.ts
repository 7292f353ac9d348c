import { ImagoError } from "../base/errors.js";
import type { Outcome } from "../pipeline/job.js";
import { noDependencies } from "../sources/dependencies.js";
import type { PipelineCall } from "../sources/pipeline-source.js";
import type { Services } from "./services.js";

/** Serves an `http:` or `https:` source. Never rejects. */
export async function serveRemote(call: PipelineCall, { fetcher, log }: Services): Promise<Outcome> {
  const trace = { dependencies: noDependencies(), headers: {} };
  try {
    return { output: await fetcher.fetch(call, trace.dependencies), digest: "", ...trace };
  } catch (thrown) {
    const error = ImagoError.from(thrown).toData();
    if (call.wants !== "nothing" || error.code !== "IMAGO_BAD_SOURCE") return { error, ...trace };
    // To a test for existence, what cannot be reached is not there, as in Cocoon. Only the log can say why.
    log.warn(error.message);
    return { error: { ...error, code: "IMAGO_NOT_FOUND" }, ...trace };
  }
}
