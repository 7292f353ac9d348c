import { schemeOf } from "../../base/uri.js";
import { classIn, lackingClassMessage } from "../../components/flow/script/java-names.js";
import { loadScript } from "../../components/flow/script/load.js";
import { childrenNamed } from "../../config/configuration.js";
import { classNamed } from "../../engine/java/table.js";
import type { FlowNode } from "../../sitemap/model.js";
import { resolveStep } from "../../sitemap/resolve-step.js";
import { attempt, contextAt, type Place, report } from "./place.js";
import { checkSource } from "./sources.js";

/** Looks for the scripts of a flow, and for the Java classes that they name in full. It runs none. */
export async function checkFlow(place: Place, node: FlowNode): Promise<undefined> {
  const { declaration } = resolveStep(node, place.level, contextAt(place));
  for (const { attributes } of childrenNamed(declaration.configuration, "script")) {
    const { src } = attributes;
    // A call goes on without Cocoon's own scripts.
    if (!src || schemeOf(src) === "resource") continue;
    await checkSource(place, src, declaration.location);
    await attempt(place, declaration.location, () => checkClasses(place, src));
  }
}

async function checkClasses(place: Place, src: string): Promise<void> {
  const source = contextAt(place).open(src);
  if (schemeOf(source.uri) !== "file" || !(await source.exists())) return;
  const own = place.lineage.sitemap.declarations.all("class");
  for (const { path, line } of loadScript(source).javaNames) {
    const name = classIn(path);
    if (name === undefined || classNamed(name) || own.has(name)) continue;
    // Only a warning, since no request may ever reach the line.
    const location = { uri: source.uri, line };
    report(place, { severity: "warning", code: "IMAGO_UNSUPPORTED", message: lackingClassMessage(name), location });
  }
}
