import type { Location } from "../../base/errors.js";
import type { Scope } from "../../pipeline/plan.js";
import { unknownName } from "../../sitemap/compile-elements.js";
import type { SitemapListener } from "../../sitemap/declarations.js";
import { loadSitemap, siteDeclarations } from "../../sitemap/load.js";
import type { CallNode, MatchNode, MountNode, SitemapNode } from "../../sitemap/model.js";
import { resolveParameters } from "../../sitemap/resolve-step.js";
import { scopeOf, withClasses } from "../../sitemap/routing.js";
import type { Level } from "../../sitemap/variables.js";
import { noDependencies } from "../../sources/dependencies.js";
import { blanksIn, fill, fit, withWildcards } from "./blanks.js";
import { checkDataSources } from "./data-sources.js";
import type { DryRun } from "./dry-run.js";
import { fillingsOf, namesFile } from "./files.js";
import { type Findings, findingOf } from "./findings.js";
import { entriesOf, isHidden, pathPatternOf, type Taken } from "./matches.js";
import { attempt, contextAt, type Place, report, textAt, unknownVariables } from "./place.js";
import { checkPattern, reading } from "./sources.js";
import { checkStep } from "./steps.js";

/** A view runs within matches that are not known. None nests deeper than this. */
const VIEW_LEVELS = 20;

/** How far the requests have got after some elements: "started" if any may have a generator, "ended" if all have. */
type Progress = "unstarted" | "started" | "ended";

/** Checks the data sources, the root sitemap and all that it mounts. */
export async function surveySite(dryRun: DryRun, scope: Scope, findings: Findings): Promise<void> {
  await checkDataSources(dryRun.surroundings(scope).files.settings.dataSources, findings);
  await followSitemap(await read({ dryRun, findings }, scope));
}

/** The start of the sitemap of `scope`, for the requests that come from `outer`. */
async function read(outer: Omit<Place, "scope" | "lineage"> & Partial<Place>, scope: Scope): Promise<Place> {
  const { dryRun, findings, lineage: parent, unusual, internalOnly } = outer;
  const listener: SitemapListener = {
    warn: (message, location) => findings.add({ severity: "warning", code: "IMAGO_SITEMAP", message, location }),
    wantsInstances: () => {},
    fault(error) {
      findings.faulty.add(scope.uri);
      findings.add(findingOf(error), "every request that reaches this sitemap");
    },
  };
  const caller = dryRun.surroundings(scope.parent ?? scope);
  const inherited = parent?.sitemap.declarations ?? siteDeclarations(caller.files.settings, listener);
  const routing = { dependencies: noDependencies(), components: dryRun.request().components, listener };
  const sitemap = await loadSitemap(scope, inherited, caller, routing);
  findings.sitemaps.add(scope.uri);
  return { dryRun, findings, scope: withClasses(scope, sitemap), lineage: { sitemap, parent }, unusual, internalOnly };
}

/** Follows all the ways that requests can take through one sitemap. */
async function followSitemap(place: Place): Promise<void> {
  const { pipelines, handlers, views } = place.lineage.sitemap;
  const taken: Taken[] = [];
  let progress: Progress = "unstarted";
  for (const pipeline of pipelines) {
    const internalOnly = place.internalOnly || pipeline.internalOnly;
    const after: Progress = await follow({ ...place, internalOnly }, pipeline.children, progress, taken);
    if (after !== "ended") progress = after;
  }
  for (const { children } of [...pipelines.flatMap((each) => each.handlers), ...handlers]) {
    await follow({ ...place, requests: "the error page", unusual: true }, children, "unstarted");
  }
  let level: Level | undefined;
  for (let count = 0; count < VIEW_LEVELS; count++) level = { variables: unknownVariables(), outer: level };
  for (const { name, children } of views.values()) {
    await follow({ ...place, level, requests: `?cocoon-view=${name}`, unusual: true }, children, "started");
  }
}

async function follow(
  place: Place,
  nodes: readonly SitemapNode[],
  before: Progress,
  taken: Taken[] = [],
): Promise<Progress> {
  let progress = before;
  for (const node of nodes) {
    progress = (await attempt(place, node.location, () => visit(place, node, progress, taken))) ?? "started";
    if (progress === "ended") break;
  }
  return progress;
}

async function visit(place: Place, node: SitemapNode, before: Progress, taken: Taken[]): Promise<Progress> {
  // These have more to tell than their shape does.
  switch (node.kind) {
    case "match":
      return followMatch(place, node, before, taken);
    case "call":
      return followCall(place, node, before);
    case "mount":
      await followMount(place, node);
      return node.passThrough ? before : "ended";
    case "unsupported": {
      const message = `Imago does not run ${node.what}. Remove or rewrite this call.`;
      report(place, { severity: "error", code: "IMAGO_UNSUPPORTED", message, location: node.location });
    }
  }
  return followElement(place, node, before);
}

/** Follows an element by what it has, whichever it is. */
async function followElement(outer: Place, element: SitemapNode, before: Progress): Promise<Progress> {
  const { kind, role, location, anchor, children, branches } = element;
  const isStage = role === "transformer" || role === "serializer";
  // Elements at fault are left out, so nothing follows from the lack of one.
  if (isStage && before === "unstarted" && !outer.findings.faulty.has(outer.scope.uri)) {
    const message = `map:${kind} needs a generator before it. Add a map:generate.`;
    report(outer, { severity: "error", code: "IMAGO_SITEMAP", message, location });
  }
  let { guarded } = outer;
  for (const each of element.actions ?? [element]) {
    if ((await checkStep(outer, each)) === "resource-exists") guarded = true;
  }
  const place = { ...outer, guarded };
  textAt(place, element.uri);
  if (element.ends) return "ended";
  if (isStage || role === "generator") return "started";
  const ways = branches?.some(({ test }) => !test) ? [] : [before];
  const level = { variables: unknownVariables(), anchor, outer: place.level };
  if (children) ways.push(await follow({ ...place, level }, children, before));
  for (const branch of branches ?? []) ways.push(await follow(place, branch.children, before));
  return merged(ways);
}

async function followMatch(place: Place, node: MatchNode, before: Progress, taken: Taken[]): Promise<Progress> {
  if (isHidden(place, node, taken)) return before;
  const matcher = await checkStep(place, node);
  if (!matcher) return "started";
  const ways = [before];
  for (const { variables, requests } of await entriesOf(place, node, matcher)) {
    const level = { variables, anchor: node.anchor, outer: place.level };
    ways.push(await follow({ ...place, level, requests }, node.children, before));
  }
  const pattern = pathPatternOf(place, node);
  if (pattern !== undefined && ways[1] === "ended") {
    taken.push({ pattern, line: node.location.line, internalOnly: place.internalOnly ?? false });
  }
  return merged(ways);
}

async function followCall(place: Place, node: CallNode, before: Progress): Promise<Progress> {
  const { resources } = place.lineage.sitemap;
  const { calls = [] } = place;
  const wanted = textAt(place, node.resource);
  const fitting = [...resources].filter(([name]) => fit(wanted, name));
  if (fitting.length === 0) throw unknownName("resource", withWildcards(wanted), resources.keys(), node);
  const { parameters } = resolveParameters(node.parameters, place.level, contextAt(place));
  const level = { variables: new Map(Object.entries(parameters as Record<string, string>)), outer: place.level };
  const unusual = place.unusual || blanksIn(wanted).length > 0;
  const ways: Progress[] = [];
  for (const [name, children] of fitting) {
    if (calls.includes(name)) return "started";
    ways.push(await follow({ ...place, level, unusual, calls: [...calls, name] }, children, before));
  }
  return merged(ways);
}

async function followMount(place: Place, node: MountNode): Promise<void> {
  const src = textAt(place, node.src).replace(/\/$/, "/sitemap.xmap");
  const prefix = textAt(place, node.uriPrefix).replace(/[^/]$/u, "$&/");
  if (blanksIn(src).length === 0) return followMounted(place, src, prefix, node.location);
  checkPattern(place, src, node.location);
  for (const filling of namesFile(src) ? fillingsOf(src, contextAt(place)) : []) {
    const chosen = fill(src, filling);
    if (chosen.endsWith(".xmap")) await followMounted(place, chosen, fill(prefix, filling), node.location);
  }
}

async function followMounted(place: Place, src: string, prefix: string, location: Location): Promise<void> {
  const source = contextAt(place).open(src);
  for (let outer: Scope | undefined = place.scope; outer; outer = outer.parent) if (outer.uri === source.uri) return;
  if (place.guarded && namesFile(src) && !(await source.exists())) return;
  const scope = scopeOf(source.uri, place.scope.prefix + withWildcards(prefix), place.scope);
  const inner = await reading(place, src, location, () => read(place, scope));
  if (inner) await followSitemap(inner);
}

/** Where requests stand that have each taken one of these ways. */
function merged(ways: readonly Progress[]): Progress {
  if (ways.includes("started")) return "started";
  return ways.includes("unstarted") ? "unstarted" : "ended";
}
