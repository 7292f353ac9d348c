import type { Location } from "../../base/errors.js";
import type { Scope } from "../../pipeline/plan.js";
import { unknownName } from "../../sitemap/compile-elements.js";
import type { Declarations, SitemapListener } from "../../sitemap/declarations.js";
import { loadSitemap, siteDeclarations } from "../../sitemap/load.js";
import type {
  ActionSetNode,
  ActNode,
  CallNode,
  LastNode,
  MatchNode,
  MountNode,
  SelectNode,
  Sitemap,
  SitemapNode,
  StageNode,
} from "../../sitemap/model.js";
import { resolveParameters } from "../../sitemap/resolve-step.js";
import { scopeOf } from "../../sitemap/routing.js";
import type { Level } from "../../sitemap/variables.js";
import { noDependencies } from "../../sources/dependencies.js";
import { blanksIn, fill, fit, withWildcards } from "./blanks.js";
import type { DryRun } from "./dry-run.js";
import { fillingsOf, namesFile } from "./files.js";
import { type Findings, findingOf } from "./findings.js";
import { entriesOf, isHidden, pathPatternOf, type Taken } from "./matches.js";
import { attempt, contextAt, type Place, report, textAt, unknownVariables } from "./place.js";
import { checkPattern, reading } from "./sources.js";
import { checkStep } from "./steps.js";

const KINDS = { generate: "generator", transform: "transformer", serialize: "serializer", read: "reader" } as const;
/** A view runs within matches that are not known. None nests deeper than this. */
const VIEW_LEVELS = 20;

/** How far the requests have got after some elements: "started" if any may have a generator, "ended" if all have. */
type Progress = "unstarted" | "started" | "ended";

/** Checks a root sitemap, and all that it mounts. */
export async function surveySite(dryRun: DryRun, scope: Scope, findings: Findings): Promise<void> {
  const { settings } = dryRun.surroundings(scope).files;
  const sitemap = await read(dryRun, findings, scope, (listener) => siteDeclarations(settings, listener));
  await new Survey(sitemap).run({ dryRun, findings, scope, lineage: { sitemap: sitemap.compiled, parent: undefined } });
}

interface Read {
  readonly compiled: Sitemap;
  /** Elements at fault are left out, so that nothing follows from the lack of one. */
  readonly incomplete: boolean;
}

async function read(
  dryRun: DryRun,
  findings: Findings,
  scope: Scope,
  inherited: (listener: SitemapListener) => Declarations,
): Promise<Read> {
  const listener: SitemapListener = {
    warn: (message, location) => findings.add({ severity: "warning", code: "IMAGO_SITEMAP", message, location }),
    wantsInstances: () => {},
    fault(error) {
      findings.faulty.add(scope.uri);
      findings.add(findingOf(error), "every request that reaches this sitemap");
    },
  };
  const caller = dryRun.surroundings(scope.parent ?? scope);
  const compiled = await loadSitemap(scope, inherited(listener), caller, { dependencies: noDependencies(), listener });
  findings.sitemaps.add(scope.uri);
  return { compiled, incomplete: findings.faulty.has(scope.uri) };
}

/** Follows all the ways that requests can take through one sitemap, as `Walk` follows one. */
class Survey {
  readonly #sitemap: Sitemap;
  readonly #incomplete: boolean;
  /** The resources that are being followed. */
  readonly #calls = new Set<string>();

  constructor({ compiled, incomplete }: Read) {
    this.#sitemap = compiled;
    this.#incomplete = incomplete;
  }

  async run(place: Place): Promise<void> {
    const { pipelines, handlers, views } = this.#sitemap;
    const taken: Taken[] = [];
    let progress: Progress = "unstarted";
    for (const pipeline of pipelines) {
      const internalOnly = place.internalOnly || pipeline.internalOnly;
      const after: Progress = await this.#follow({ ...place, internalOnly }, pipeline.children, progress, taken);
      if (after !== "ended") progress = after;
    }
    for (const { children } of [...pipelines.flatMap((each) => each.handlers), ...handlers]) {
      await this.#follow({ ...place, requests: "the error page", unusual: true }, children, "unstarted");
    }
    let level: Level | undefined;
    for (let count = 0; count < VIEW_LEVELS; count++) level = { variables: unknownVariables(), outer: level };
    for (const { name, children } of views.values()) {
      await this.#follow({ ...place, level, requests: `?cocoon-view=${name}`, unusual: true }, children, "started");
    }
  }

  async #follow(place: Place, nodes: readonly SitemapNode[], before: Progress, taken: Taken[] = []): Promise<Progress> {
    let progress = before;
    for (const node of nodes) {
      const visit = (): Promise<Progress> => this.#visit(place, node, progress, taken);
      progress = (await attempt(place, node.location, visit)) ?? "started";
      if (progress === "ended") break;
    }
    return progress;
  }

  async #visit(place: Place, node: SitemapNode, before: Progress, taken: Taken[]): Promise<Progress> {
    switch (node.kind) {
      case "match":
        return this.#match(place, node, before, taken);
      case "act":
      case "action-set":
        return this.#act(place, node, before);
      case "select":
        return this.#select(place, node, before);
      case "call":
        return this.#call(place, node, before);
      case "redirect":
        textAt(place, node.uri);
        return "ended";
      case "mount":
        await this.#mount(place, node);
        return node.passThrough ? before : "ended";
      case "unsupported": {
        const message = `Imago does not run ${node.what}. Remove or rewrite this call.`;
        report(place, { severity: "error", code: "IMAGO_UNSUPPORTED", message, location: node.location });
        return "ended";
      }
      default:
        return this.#step(place, node, before);
    }
  }

  async #match(place: Place, node: MatchNode, before: Progress, taken: Taken[]): Promise<Progress> {
    if (isHidden(place, node, taken)) return before;
    const matcher = await checkStep(place, "matcher", node);
    if (!matcher) return "started";
    const ways = [before];
    for (const { variables, requests } of await entriesOf(place, node, matcher)) {
      const level = { variables, anchor: node.anchor, outer: place.level };
      ways.push(await this.#follow({ ...place, level, requests }, node.children, before));
    }
    const pattern = pathPatternOf(node);
    if (pattern !== undefined && ways[1] === "ended") {
      taken.push({ pattern, line: node.location.line, internalOnly: place.internalOnly ?? false });
    }
    return merged(ways);
  }

  async #act(place: Place, node: ActNode | ActionSetNode, before: Progress): Promise<Progress> {
    const names: (string | undefined)[] = [];
    for (const action of node.kind === "act" ? [node] : node.actions)
      names.push(await checkStep(place, "action", action));
    const level = { variables: unknownVariables(), anchor: node.anchor, outer: place.level };
    const guarded = place.guarded || names.includes("resource-exists");
    return merged([before, await this.#follow({ ...place, level, guarded }, node.children, before)]);
  }

  async #select(place: Place, node: SelectNode, before: Progress): Promise<Progress> {
    const testsFiles = (await checkStep(place, "selector", node)) === "resource-exists";
    const ways = node.branches.every(({ test }) => test) ? [before] : [];
    for (const { children } of node.branches) {
      ways.push(await this.#follow({ ...place, guarded: place.guarded || testsFiles }, children, before));
    }
    return merged(ways);
  }

  async #call(place: Place, node: CallNode, before: Progress): Promise<Progress> {
    const { resources } = this.#sitemap;
    const wanted = textAt(place, node.resource);
    const fitting = [...resources].filter(([name]) => fit(wanted, name));
    if (fitting.length === 0) throw unknownName("resource", withWildcards(wanted), resources.keys(), node);
    const { parameters } = resolveParameters(node.parameters, place.level, contextAt(place));
    const level = { variables: new Map(Object.entries(parameters as Record<string, string>)), outer: place.level };
    const unusual = place.unusual || blanksIn(wanted).length > 0;
    const ways: Progress[] = [];
    for (const [name, children] of fitting) {
      if (this.#calls.has(name)) return "started";
      this.#calls.add(name);
      ways.push(await this.#follow({ ...place, level, unusual }, children, before));
      this.#calls.delete(name);
    }
    return merged(ways);
  }

  async #step(place: Place, node: StageNode | LastNode, before: Progress): Promise<Progress> {
    const { kind, location } = node;
    if (before === "unstarted" && !this.#incomplete && (kind === "transform" || kind === "serialize")) {
      const message = `map:${kind} needs a generator before it. Add a map:generate.`;
      report(place, { severity: "error", code: "IMAGO_SITEMAP", message, location });
    }
    await checkStep(place, KINDS[kind], node);
    return kind === "serialize" || kind === "read" ? "ended" : "started";
  }

  async #mount(place: Place, node: MountNode): Promise<void> {
    const src = textAt(place, node.src).replace(/\/$/, "/sitemap.xmap");
    const prefix = textAt(place, node.uriPrefix).replace(/[^/]$/u, "$&/");
    if (blanksIn(src).length === 0) return this.#mountOne(place, src, prefix, node.location);
    checkPattern(place, src, node.location);
    for (const filling of namesFile(src) ? fillingsOf(src, contextAt(place)) : []) {
      const chosen = fill(src, filling);
      if (chosen.endsWith(".xmap")) await this.#mountOne(place, chosen, fill(prefix, filling), node.location);
    }
  }

  async #mountOne(place: Place, src: string, prefix: string, location: Location): Promise<void> {
    const { dryRun, findings, lineage: parent, unusual, internalOnly } = place;
    const source = contextAt(place).open(src);
    for (let outer: Scope | undefined = place.scope; outer; outer = outer.parent) if (outer.uri === source.uri) return;
    if (place.guarded && namesFile(src) && !(await source.exists())) return;
    const scope = scopeOf(source.uri, place.scope.prefix + withWildcards(prefix), place.scope);
    const inner = await reading(place, src, location, () =>
      read(dryRun, findings, scope, () => this.#sitemap.declarations),
    );
    if (!inner) return;
    await new Survey(inner).run({
      dryRun,
      findings,
      scope,
      lineage: { sitemap: inner.compiled, parent },
      unusual,
      internalOnly,
    });
  }
}

/** Where requests stand that have each taken one of these ways. */
function merged(ways: readonly Progress[]): Progress {
  if (ways.includes("started")) return "started";
  return ways.includes("unstarted") ? "unstarted" : "ended";
}
