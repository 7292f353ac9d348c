import { ImagoError } from "../../../base/errors.js";
import type { Engine } from "../../../engine/xslt/engine.js";
import { declarationsOf, isXslt, type Modules } from "../../../engine/xslt/modules.js";
import { compileCopies } from "./compile.js";
import { copyModules } from "./copies.js";
import { transform } from "./run.js";
import { inspect } from "./sandbox.js";
import { isStatic } from "./static.js";

/** Runs XSLT 3.0 on SaxonJS, which is given plain copies of the modules and reads only through the host. */
export const saxonJsEngine: Engine = {
  async compile(modules, options) {
    const copies = copyModules(modules, options.host);
    const { locate } = copies;
    const sef = await compileCopies(copies, options);
    const { readsClock } = inspect(sef, locate);
    const program = { sef, locate, uri: modules.principal.uri };
    return {
      engine: "SaxonJS",
      parameterNames: parameterNames(modules),
      transform(source, out, run) {
        if (!source) throw new ImagoError("IMAGO_XSLT_RUN", "SaxonJS needs a source document.", { uri: program.uri });
        if (readsClock) run.host.clockRead();
        transform(program, source, out, run);
      },
    };
  },
};

function parameterNames(modules: Modules): string[] {
  const names = [...modules.byUri.values()]
    .flatMap(declarationsOf)
    .filter((declaration) => isXslt(declaration, "param") && !isStatic(declaration))
    .flatMap((parameter) => parameter.attribute("name")?.trim() ?? []);
  return [...new Set(names)].filter((name) => !/[:{]/.test(name));
}
