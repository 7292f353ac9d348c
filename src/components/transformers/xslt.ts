import { join } from "node:path";
import { flag, setting } from "../../config/configuration.js";
import { ImagoError } from "../../errors.js";
import { defineTransformer } from "../../pipeline/component.js";
import type { Context } from "../../pipeline/context.js";
import type { Step } from "../../pipeline/plan.js";
import type { Stylesheet } from "../../xslt/engine.js";
import { requestHost } from "../../xslt/host.js";
import { loadModules } from "../../xslt/modules.js";
import { saxonJsEngine } from "../../xslt/saxonjs/engine.js";

/** Applies the stylesheet at `src`. */
export const xsltTransformer = defineTransformer({
  name: "xslt",
  javaClasses: ["org.apache.cocoon.transformation.TraxTransformer"],
  async transform(input, step, context) {
    const src = step.src || setting(step.declaration.configuration, "default-src");
    if (!src) throw new ImagoError("IMAGO_COMPONENT", "the transformer needs a stylesheet in src.", step.location);
    const { uri } = context.open(src);
    const stylesheet = await context.remember(`xslt ${uri}`, (inner) => compile(src, inner));
    const run = { parameters: parametersFor(stylesheet, step, context), host: requestHost(context, uri) };
    return (out) => stylesheet.transform(input, out, run);
  },
});

async function compile(src: string, context: Context): Promise<Stylesheet> {
  const modules = await loadModules(src, (uri, base) => context.open(uri, base));
  return saxonJsEngine.compile(modules, {
    host: requestHost(context, modules.principal.uri),
    cacheFolder: join(context.site.stateFolder, "xslt"),
    adoptProcess: (pid) => context.adoptProcess(pid),
  });
}

/** Asks the request only for what the stylesheet declares, so that other values do not split the cache. */
function parametersFor(stylesheet: Stylesheet, step: Step, { request }: Context): Map<string, string> {
  const uses = (name: string) => flag(step.parameters[name], flag(setting(step.declaration.configuration, name)));
  const usesCookies = uses("use-cookies");
  const usesRequest = uses("use-request-parameters");
  const parameters = new Map<string, string>();
  for (const name of stylesheet.parameterNames) {
    const value =
      (usesCookies ? request.cookie(name) : undefined) ??
      (name === "session-available" && uses("use-session-info") ? "false" : undefined) ??
      (usesRequest ? request.parameter(name) : undefined) ??
      step.parameters[name];
    if (value !== undefined) parameters.set(name, value);
  }
  return parameters;
}
