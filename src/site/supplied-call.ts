import { isRemote } from "../base/uri.js";
import { serveRecord } from "../features/records/pages/call.js";
import type { Outcome } from "../pipeline/job.js";
import type { PipelineCall } from "../sources/pipeline-source.js";
import { serveRemote } from "./remote-call.js";
import type { Services } from "./services.js";

/** Serves a source that is no pipeline. Never rejects. */
export function serveSupplied(call: PipelineCall, services: Services): Promise<Outcome> {
  return isRemote(call.uri) ? serveRemote(call, services) : serveRecord(call, services);
}
