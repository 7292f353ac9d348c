import { ImagoError, type Location } from "../../base/errors.js";
import type { Scope } from "../../pipeline/plan.js";
import type { Variables } from "../../pipeline/routing-component.js";
import type { Lineage } from "../../sitemap/routing.js";
import { SitemapContext } from "../../sitemap/sitemap-context.js";
import type { Level, Template } from "../../sitemap/variables.js";
import { blanksIn, newBlank } from "./blanks.js";
import type { DryRun } from "./dry-run.js";
import { type Finding, type Findings, findingOf } from "./findings.js";

/** The modules, beside the trusted ones, that give every request the same value. */
const PATH_MODULES = ["realpath", "contextpath"];

/** A place in a mounted sitemap, with what is known of all the requests that get there. */
export interface Place {
  readonly dryRun: DryRun;
  readonly findings: Findings;
  readonly scope: Scope;
  readonly lineage: Lineage;
  readonly level?: Level;
  /** The resources that have been called on the way. */
  readonly calls?: readonly string[];
  /** Names those requests, such as by the pattern of their match. */
  readonly requests?: string;
  /** Only `cocoon:` requests get here. */
  readonly internalOnly?: boolean;
  /** The sitemap has tested that some file exists, and so may well expect one to be missing. */
  readonly guarded?: boolean;
  /** Only an unusual request gets here, so nothing is worse than a warning. */
  readonly unusual?: boolean;
}

export function report({ findings, requests, unusual }: Place, finding: Finding): void {
  findings.add(unusual && finding.severity === "error" ? { ...finding, severity: "warning" } : finding, requests);
}

/** Runs a part of the check, and reports what it throws. */
export async function attempt<T>(place: Place, near: Location, part: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await part();
  } catch (error) {
    report(place, findingOf(ImagoError.from(error), near));
    return undefined;
  }
}

export function contextAt({ dryRun, scope, lineage }: Place, path = ""): SitemapContext {
  return new BlankContext(dryRun.surroundings(scope), dryRun.request(scope.prefix + path), lineage);
}

/** The text of an attribute, with a blank wherever the request decides. */
export function textAt(place: Place, template: Template | undefined): string {
  return template?.constant ?? template?.evaluate(place.level, contextAt(place)).text ?? "";
}

/** The variables of an action, say, of which not even the names are known. */
export function unknownVariables(): Variables {
  return new UnknownVariables();
}

class UnknownVariables extends Map<string, string> {
  override get(name: string): string | undefined {
    if (!this.has(name)) this.set(name, newBlank());
    return super.get(name);
  }
}

/** Its input modules give a blank for whatever may differ between requests. */
class BlankContext extends SitemapContext {
  readonly #lineage: Lineage;

  constructor(...parts: ConstructorParameters<typeof SitemapContext>) {
    super(...parts);
    this.#lineage = parts[2];
  }

  override moduleValue(name: string, attribute: string): string | undefined {
    const module = this.components.get(
      "module",
      this.#lineage.sitemap.declarations.named("module", name, this.sitemap),
    );
    const fixed = (module.trusted || PATH_MODULES.includes(module.name)) && blanksIn(attribute).length === 0;
    return fixed ? super.moduleValue(name, attribute) : newBlank();
  }
}
