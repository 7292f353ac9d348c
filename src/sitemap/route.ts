import { componentFor } from "../components/registry.js";
import { ImagoError, type Location } from "../errors.js";
import type { Plan, Scope, Step } from "../pipeline/plan.js";
import type { RouteContext, Variables } from "../pipeline/routing-component.js";
import { StepContext, type Surroundings } from "../pipeline/step-context.js";
import type { Dependencies } from "../sources/dependencies.js";
import type { SitemapListener } from "./declarations.js";
import { loadSitemap, stockDeclarations } from "./load.js";
import type { LastNode, MatchNode, MountNode, PipelineNode, Sitemap, SitemapNode, StageNode } from "./model.js";
import { resolveParameters, resolveStep, textOf } from "./resolve-step.js";
import type { Level } from "./variables.js";

/** Deeper than this, a sitemap is mounting itself. */
const DEEPEST_MOUNT = 64;

export type Route =
  | { readonly kind: "plan"; readonly plan: Plan; readonly status: number }
  | { readonly kind: "redirect"; readonly uri: string; readonly status: number; readonly scope: Scope };

/** The request that is being routed. */
export interface Routing {
  /** From the site's root. */
  readonly path: string;
  /** Only a `cocoon:` request reaches internal-only pipelines. */
  readonly internal: boolean;
  /** What routing reads is recorded here. */
  readonly dependencies: Dependencies;
  readonly listener: SitemapListener;
  surroundings(scope: Scope): Surroundings;
}

export function scopeOf(uri: string, prefix: string, parent?: Scope): Scope {
  return { uri, prefix, parent, key: `${parent?.key ?? ""}${uri} ${prefix.length} ${prefix}` };
}

/** Walks the sitemap of `scope`, and those that it mounts, until an element ends the request. */
export async function route(scope: Scope, routing: Routing): Promise<Route> {
  return new Walk(scope, await sitemapOf(scope, routing), routing, 0).route();
}

export async function sitemapOf(scope: Scope, routing: Routing): Promise<Sitemap> {
  const inherited = scope.parent
    ? (await sitemapOf(scope.parent, routing)).declarations
    : stockDeclarations(routing.listener);
  return loadSitemap(scope, inherited, routing.surroundings(scope.parent ?? scope), routing);
}

class SitemapContext extends StepContext implements RouteContext {
  readonly path: string;

  constructor(surroundings: Surroundings, routing: Routing) {
    super(surroundings, routing.dependencies);
    this.path = routing.path.slice(surroundings.scope.prefix.length);
  }

  global(): undefined {}
  moduleValue(): undefined {}
  setAttribute(): void {}
  clearCache(): void {}
}

/** One request's way through one sitemap. */
class Walk {
  readonly #scope: Scope;
  readonly #sitemap: Sitemap;
  readonly #routing: Routing;
  readonly #depth: number;
  readonly #surroundings: Surroundings;
  readonly #context: RouteContext;
  readonly #stages: Step[] = [];

  constructor(scope: Scope, sitemap: Sitemap, routing: Routing, depth: number) {
    this.#scope = scope;
    this.#sitemap = sitemap;
    this.#routing = routing;
    this.#depth = depth;
    this.#surroundings = routing.surroundings(scope);
    this.#context = new SitemapContext(this.#surroundings, routing);
  }

  async route(): Promise<Route> {
    for (const pipeline of this.#sitemap.pipelines) {
      if (pipeline.internalOnly && !this.#routing.internal) continue;
      const found = await this.#walk(pipeline.children, undefined, pipeline);
      if (found) return found;
    }
    throw new ImagoError("IMAGO_NO_MATCH", `no pipeline matches "${this.#context.path}".`, { uri: this.#scope.uri });
  }

  async #walk(
    nodes: readonly SitemapNode[],
    level: Level | undefined,
    pipeline: PipelineNode,
  ): Promise<Route | undefined> {
    for (const node of nodes) {
      switch (node.kind) {
        case "match": {
          const variables = await this.#match(node, level);
          const found = variables && (await this.#walk(node.children, { variables, outer: level }, pipeline));
          if (found) return found;
          break;
        }
        case "generate":
        case "transform":
          this.#addStage(node, level);
          break;
        case "serialize":
        case "read":
          return this.#finish(node, level, pipeline);
        case "redirect": {
          const uri = textOf(node.uri, level, this.#context);
          return { kind: "redirect", uri, status: node.permanent ? 301 : 302, scope: this.#scope };
        }
        case "mount":
          return await this.#mount(node, level);
        case "unsupported":
          throw new ImagoError("IMAGO_UNSUPPORTED", `Imago does not run ${node.what}.`, node.location);
      }
    }
    return undefined;
  }

  async #match(node: MatchNode, level: Level | undefined): Promise<Variables | undefined> {
    const { declaration, pattern } = node;
    const context = this.#context;
    try {
      const test =
        node.test ??
        componentFor("matcher", declaration).compile(textOf(pattern, level, context), declaration.configuration);
      return test(context, resolveParameters(node.parameters, level, context).parameters);
    } catch (error) {
      throw ImagoError.from(error).within({ label: "map:match", location: node.location });
    }
  }

  #addStage(node: StageNode, level: Level | undefined): void {
    const first: Step | undefined = this.#stages[0];
    if (node.kind === "transform" && !first) throw misplaced("map:transform needs a generator before it.", node);
    if (node.kind === "generate" && first) {
      throw misplaced(`the pipeline already has a generator, from line ${first.location.line}.`, node);
    }
    this.#stages.push(resolveStep(node, level, this.#context));
  }

  #finish(node: LastNode, level: Level | undefined, pipeline: PipelineNode): Route {
    const context = this.#context;
    if (node.kind === "serialize" && this.#stages.length === 0) {
      throw misplaced("map:serialize needs a generator before it.", node);
    }
    const plan: Plan = {
      scope: this.#scope,
      stages: node.kind === "read" ? [] : this.#stages,
      last: resolveStep(node, level, context),
      pipeline: resolveStep(pipeline, undefined, context),
    };
    const status = textOf(node.status, level, context).trim();
    return { kind: "plan", plan, status: /^[2-5]\d\d$/.test(status) ? Number(status) : 200 };
  }

  async #mount(node: MountNode, level: Level | undefined): Promise<Route> {
    const context = this.#context;
    const { path } = context;
    const wanted = textOf(node.uriPrefix, level, context);
    if (!path.startsWith(wanted))
      throw misplaced(`the path "${path}" does not start with the uri-prefix "${wanted}".`, node);
    if (this.#depth >= DEEPEST_MOUNT) {
      throw new ImagoError(
        "IMAGO_CYCLE",
        `sitemaps are mounted ${DEEPEST_MOUNT} deep: one mounts itself.`,
        node.location,
      );
    }
    const prefix = wanted !== "" && !wanted.endsWith("/") && path[wanted.length] === "/" ? `${wanted}/` : wanted;
    const src = textOf(node.src, level, context);
    const { uri } = context.open(src.endsWith("/") ? `${src}sitemap.xmap` : src);
    const scope = scopeOf(uri, this.#scope.prefix + prefix, this.#scope);
    let sitemap: Sitemap;
    try {
      sitemap = await loadSitemap(scope, this.#sitemap.declarations, this.#surroundings, this.#routing);
    } catch (error) {
      throw ImagoError.from(error).within({ label: `map:mount src="${src}"`, location: node.location });
    }
    return await new Walk(scope, sitemap, this.#routing, this.#depth + 1).route();
  }
}

function misplaced(message: string, { location }: { location: Location }): ImagoError {
  return new ImagoError("IMAGO_SITEMAP", message, location);
}
