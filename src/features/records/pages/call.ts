import { ImagoError } from "../../../base/errors.js";
import type { Outcome } from "../../../pipeline/job.js";
import { notifySiteRead } from "../events.js";
import { lookUp } from "../versions.js";
import { markFailed, noDependencies } from "../../../sources/dependencies.js";
import type { PipelineCall } from "../../../sources/pipeline-source.js";
import { parseRecordUri } from "./uri.js";
import type { Services } from "../../../site/services.js";

/** Serves a `records:` source. Never rejects. */
export async function serveRecord({ uri, wants }: PipelineCall, { records, files }: Services): Promise<Outcome> {
  const dependencies = noDependencies();
  const trace = { dependencies, headers: {} };
  const giving = (text: string): Outcome => ({
    output: { body: new TextEncoder().encode(text), contentType: "text/xml; charset=UTF-8" },
    digest: "",
    ...trace,
  });
  try {
    const address = parseRecordUri(uri);
    const { version, xml, miss } = await lookUp(records, address);
    dependencies.records.set(uri, version);
    if (miss) return { error: miss.toData(), ...trace };
    if (wants === "nothing") return giving("");
    if (address.id === undefined || xml === undefined) return { error: namesNoRecord(uri).toData(), ...trace };
    notifySiteRead(files.settings, address.collection, address.id);
    return giving(xml);
  } catch (thrown) {
    // A caller may go on without the record, and nothing would tell when it can be had again.
    markFailed(dependencies, `${uri} cannot be read`);
    return { error: ImagoError.from(thrown).toData(), ...trace };
  }
}

function namesNoRecord(uri: string): ImagoError {
  return new ImagoError("IMAGO_NOT_FOUND", `${uri} names no record. Add an id, or use the records generator.`);
}
