import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { ImagoError } from "../../base/errors.js";
import { declare } from "../../pipeline/declaration.js";
import type { Plan, Step } from "../../pipeline/plan.js";
import type { RecordTransform } from "./update.js";
import { Snapshot } from "../../sources/stamp.js";
import { errorOf } from "../../site/exchange/answer.js";
import { Exchange } from "../../site/exchange/exchange.js";
import { requestDataOf } from "../../site/messages.js";
import type { Services } from "../../site/services.js";

/** Stands where a page's steps have their place in a sitemap. */
const PLACE = { uri: "(record update)" };

/**
 * Puts a record through the stylesheet at a path from the site's root. Each record is run as a page is: on a render
 * thread, within the guard and the deadline.
 */
export function recordStylesheet(
  services: Services,
  stylesheet: string,
  parameters: Readonly<Record<string, string>> = {},
): RecordTransform {
  const { settings, guard } = services.files;
  const path = resolve(settings.root, stylesheet);
  // Now, so that a mistyped name is neither blamed on a record nor missed when none matches.
  if (!existsSync(guard.forReading(path))) {
    throw new ImagoError("IMAGO_NOT_FOUND", `there is no stylesheet ${path}.`);
  }
  const plan = planOf(services, pathToFileURL(path).href, parameters);
  const request = requestDataOf({ url: "/" }, "");
  return async ({ xml }) => {
    const body = new TextEncoder().encode(xml);
    const answer = await new Exchange(services, { ...request, body }, new Snapshot()).runPlan(plan);
    const error = errorOf(answer);
    if (error) throw withoutPlan(error);
    const result = "outcome" in answer && "output" in answer.outcome && answer.outcome.output.body;
    if (!(result instanceof Uint8Array)) throw new ImagoError("IMAGO_INTERNAL", "a stylesheet gave no result.");
    return result;
  };
}

function planOf({ listener, rootScope }: Services, uri: string, given: Step["parameters"]): Plan {
  const stepOf = (name: string, parameters: Step["parameters"] = {}, src = ""): Step => ({
    declaration: declare(name, `imago:${name}`, { name, attributes: {}, text: "", children: [] }, PLACE, listener.warn),
    src,
    parameters: Object.assign(Object.create(null), parameters),
    untrusted: Object.keys(parameters),
    location: PLACE,
  });
  return {
    scope: rootScope,
    stages: [stepOf("stream", { defaultContentType: "application/xml" }), stepOf("xslt", given, uri)],
    // The serializer chooses the format, so xsl:output has no say in what is stored.
    last: stepOf("xml"),
    pipeline: stepOf("NonCaching"),
  };
}

/** The plan is no part of any sitemap, so its places would tell an author nothing. */
function withoutPlan(error: ImagoError): ImagoError {
  return ImagoError.fromData({
    ...error.toData(),
    location: error.location?.uri === PLACE.uri ? undefined : error.location,
    trail: error.trail.filter(({ location }) => location.uri !== PLACE.uri),
  });
}
