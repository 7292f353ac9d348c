import type { ErrorDetail } from "libxml2-wasm";
import { setting } from "../../../config/configuration.js";
import { ImagoError } from "../../../base/errors.js";
import { defineTransformer } from "../../../pipeline/component.js";
import type { Context } from "../../../pipeline/context.js";
import type { Step } from "../../../pipeline/plan.js";
import { qname } from "../../../engine/xml/names.js";
import type { Tree } from "../../../engine/xml/tree.js";
import { siteUri } from "../site-uri.js";

const REPORT_NAMESPACE = "http://apache.org/cocoon/validation/1.0";
/** By libxml2's number for the level. */
const LEVELS = ["error", "warning", "error", "fatal"];

/** Passes on a document that fits the schema at `src`, and fails otherwise. */
export const validateTransformer = defineTransformer({
  name: "validate",
  javaClasses: ["org.apache.cocoon.transformation.ValidatingTransformer"],
  async transform(input, step, context) {
    const [first] = await problemsOf(input, step, context);
    if (!first) return input;
    const message = `the document does not fit ${step.src} at ${first.xpath ?? "/"}: ${first.message.trim()}`;
    throw new ImagoError("IMAGO_COMPONENT", message, input.location(0));
  },
});

/** Replaces the document with the list of its faults. */
export const validationReportTransformer = defineTransformer({
  name: "validation-report",
  javaClasses: ["org.apache.cocoon.transformation.ValidationReportTransformer"],
  async transform(input, step, context) {
    const problems = await problemsOf(input, step, context);
    return (out) => {
      out.startElement(qname("report", REPORT_NAMESPACE));
      for (const { level, line, message } of problems) {
        out.startElement(qname(LEVELS[level], REPORT_NAMESPACE));
        if (input.facts.uri) out.attribute(qname("system"), siteUri(input.facts.uri, context));
        if (line > 0) out.attribute(qname("line"), String(line));
        out.text(message.trim());
        out.endElement();
      }
      out.endElement();
    };
  },
});

async function problemsOf(input: Tree, step: Step, context: Context): Promise<ErrorDetail[]> {
  if (!step.src) throw new ImagoError("IMAGO_COMPONENT", "the transformer needs a schema in src.", step.location);
  const grammar = step.parameters.grammar ?? setting(step.declaration.configuration, "grammar");
  const { loadSchema } = await import("./schema.js");
  const key = `schema ${JSON.stringify([grammar, step.src])}`;
  return (await context.remember(key, (inner) => loadSchema(step.src, grammar, inner))).problemsOf(input);
}
