import { ImagoError } from "../../base/errors.js";
import type { Outcome } from "../../pipeline/job.js";
import { addDependencies, type Dependencies } from "../../sources/dependencies.js";
import type { PipelineCall, Pipelines } from "../../sources/pipeline-source.js";
import { unpackTree } from "../../engine/xml/pack.js";

/** The `cocoon:` sources of routing itself, as when a mounted sitemap comes from a pipeline. */
export function routingCalls(serve: (call: PipelineCall) => Promise<Outcome>, dependencies: Dependencies): Pipelines {
  return {
    async call(call) {
      const outcome = await serve(call);
      addDependencies(dependencies, outcome.dependencies);
      if ("error" in outcome) throw ImagoError.fromData(outcome.error);
      return "tree" in outcome ? unpackTree(outcome.tree) : outcome.output;
    },
    callNow({ uri }) {
      throw new ImagoError("IMAGO_UNSUPPORTED", `a sitemap's DTD or entity cannot come from a pipeline (${uri}).`);
    },
  };
}
