import type { SiteSettings } from "../../config/settings.js";
import { type Constraint, covers } from "../../site/web-xml/constraints.js";
import { refusalOf } from "../../site/web-xml/gate.js";
import { readWebXml, type WebXml } from "../../site/web-xml/read.js";
import type { Findings } from "./findings.js";

const METHODS = ["GET", "POST", "PUT", "DELETE", "PATCH", "OPTIONS"];

/** Tells what the security constraints of web.xml refuse, and where they guard less than they seem to. */
export function checkConstraints(settings: SiteSettings, findings: Findings): void {
  const webXml = readWebXml(settings);
  for (const constraint of webXml.constraints) {
    const refusal = refusalOf(constraint, false);
    if (!refusal) continue;
    const { roles, location, pattern } = constraint;
    const gaps = gapsOf(constraint, webXml);
    const severity = roles?.length || gaps.length > 0 ? "warning" : "note";
    const message = [`a request under this constraint ${refusal}`, "The answer is 403.", ...gaps].join(" ");
    findings.add({ severity, code: "IMAGO_GUARDED", message, location }, pattern || "/");
  }
}

function gapsOf({ pattern }: Constraint, { constraints, deniesUncovered }: WebXml): string[] {
  const gaps: string[] = [];
  if (pattern.replace(/^\*\.|\/\*$/, "").includes("*")) {
    gaps.push("A * is a wildcard only in /folder/* and *.extension, so this one stands for itself.");
  }
  const open = METHODS.filter(
    (method) => !constraints.some((each) => each.pattern === pattern && covers(each, method)),
  );
  if (open.length > 0 && !deniesUncovered) {
    gaps.push(`Anyone gets these pages with ${open.join(", ")}. To stop that, add <deny-uncovered-http-methods/>.`);
  }
  return gaps;
}
