import { join } from "node:path";
import { STANDARD, XALAN } from "../../engine/dialect.js";
import { Unsupported } from "../../engine/xpath/error.js";
import type { Host, Stylesheet } from "../../engine/xslt/engine.js";
import type { Modules } from "../../engine/xslt/modules.js";
import type { Context } from "../../pipeline/context.js";

/** What a sitemap asks for: our compiler in one of its dialects, or SaxonJS. */
export type Processor = "xalan" | "saxon" | "saxonjs";

/** Compiles with our own engine if it can. Each engine is loaded on first use: the main thread needs neither. */
export async function compileStylesheet(
  modules: Modules,
  processor: Processor,
  host: Host,
  { site, log }: Context,
): Promise<Stylesheet> {
  if (processor !== "saxonjs") {
    const { compilerEngine } = await import("../../engine/xslt/compiler.js");
    try {
      return await compilerEngine.compile(modules, { host, dialect: processor === "xalan" ? XALAN : STANDARD });
    } catch (thrown) {
      if (!(thrown instanceof Unsupported)) throw thrown;
      log.info(`${modules.principal.uri} runs on SaxonJS, which is slower, because of ${thrown.message}`);
    }
  }
  const { compileForSaxonJs } = await import("./saxonjs/engine.js");
  return compileForSaxonJs(modules, host, join(site.stateFolder, "xslt"));
}
