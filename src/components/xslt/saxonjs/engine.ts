import { ImagoError } from "../../../base/errors.js";
import type { Host, Stylesheet } from "../../../engine/xslt/engine.js";
import { declarationsOf, isXslt, type Modules } from "../../../engine/xslt/modules.js";
import { compileCopies } from "./compile.js";
import { copyModules } from "./copies.js";
import { transform } from "./run.js";
import { inspect } from "./sandbox.js";
import { isStatic } from "./static.js";

/** SaxonJS is given plain copies of the modules and reads only through the host. */
export async function compileForSaxonJs(modules: Modules, host: Host, cacheFolder: string): Promise<Stylesheet> {
  const copies = copyModules(modules, host);
  const { locate } = copies;
  const sef = await compileCopies(copies, cacheFolder);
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
}

function parameterNames(modules: Modules): string[] {
  const names = [...modules.byUri.values()]
    .flatMap(declarationsOf)
    .filter((declaration) => isXslt(declaration, "param") && !isStatic(declaration))
    .flatMap((parameter) => parameter.attribute("name")?.trim() ?? []);
  return [...new Set(names)].filter((name) => !/[:{]/.test(name));
}
