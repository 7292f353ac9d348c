import { join } from "node:path";
import { STANDARD, XALAN } from "../../engine/dialect.js";
import type { Host, Mistake, Stylesheet } from "../../engine/xslt/engine.js";
import type { Modules } from "../../engine/xslt/modules.js";
import type { Context } from "../../pipeline/context.js";
import { recordMistakes } from "../../pipeline/mistakes.js";

/** What a sitemap asks for: our compiler in one of its dialects, or SaxonJS. */
export type Processor = "xalan" | "saxon" | "saxonjs";

/** Each engine is loaded on first use: the main thread needs neither. */
export async function compileStylesheet(
  modules: Modules,
  processor: Processor,
  host: Host,
  { site, provenance }: Context,
): Promise<Stylesheet> {
  if (processor === "saxonjs") {
    const { compileForSaxonJs } = await import("./saxonjs/engine.js");
    return compileForSaxonJs(modules, host, join(site.stateFolder, "xslt"));
  }
  const compiler = await import("../../engine/xslt/compiler.js");
  const found: Mistake[] = [];
  try {
    return compiler.compileStylesheet(modules, {
      host,
      dialect: processor === "xalan" ? XALAN : STANDARD,
      mistakes: site.strict ? "refuse" : "run-through",
      onMistake: (mistake) => void found.push(mistake),
    });
  } finally {
    recordMistakes(provenance.dependencies, found);
  }
}
