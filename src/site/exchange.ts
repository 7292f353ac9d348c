import { type ErrorData, ImagoError } from "../errors.js";
import type { Party } from "../pipeline/cache/builds.js";
import type { Supply } from "../pipeline/cache/cache.js";
import { maxAgeOf } from "../pipeline/cache/policy.js";
import type { Outcome, Product } from "../pipeline/job.js";
import type { Scope } from "../pipeline/plan.js";
import { type RequestData, subRequest, variantOf } from "../pipeline/request.js";
import type { Surroundings } from "../pipeline/step-context.js";
import type { RenderThread } from "../pipeline/threads/thread.js";
import type { SitemapListener } from "../sitemap/declarations.js";
import { type Routing, route, sitemapOf } from "../sitemap/route.js";
import { addDependencies, type Dependencies, noDependencies } from "../sources/dependencies.js";
import { type PipelineCall, type Pipelines, parseCocoonUri } from "../sources/pipeline-source.js";
import { Snapshot } from "../sources/stamp.js";
import { unpackTree } from "../xml/pack.js";
import type { Services } from "./services.js";

/** Longer chains of `cocoon:` requests are cycles whose URIs keep changing. */
const LONGEST_CHAIN = 100;
const NOTHING: Product = { output: { body: new Uint8Array(), contentType: "" }, digest: "" };

export type Answer = { readonly status: number } & (
  | (Supply & { readonly maxAge?: number })
  | { readonly redirect: string }
);

/** One request, from outside or from a `cocoon:` source: it is routed, and its plan is run. */
export class Exchange implements Routing {
  /** What routing read. */
  readonly dependencies: Dependencies = noDependencies();
  /** The response headers that routing set. */
  readonly headers: Record<string, string> = {};
  readonly #services: Services;
  readonly #request: RequestData;
  readonly #snapshot: Snapshot;
  readonly #party: Party;
  readonly #caller: Exchange | undefined;
  /** The thread that waits for this request, and is free to run it. */
  readonly #thread: RenderThread | undefined;
  /** Whether a thread is blocked until this request ends. */
  readonly #urgent: boolean;
  /** The `cocoon:` URI, from the root. */
  readonly #name: string;

  constructor(services: Services, request: RequestData, snapshot: Snapshot, origin?: Origin) {
    this.#services = services;
    this.#request = request;
    this.#snapshot = snapshot;
    this.#party = origin ? origin.caller.#party : { waitingFor: undefined };
    this.#caller = origin?.caller;
    this.#urgent = origin?.urgent ?? false;
    this.#thread = origin?.thread;
    this.#name = origin?.name ?? `/${request.path}`;
  }

  get path(): string {
    return this.#request.path;
  }

  get internal(): boolean {
    return this.#caller !== undefined;
  }

  get listener(): SitemapListener {
    return this.#services.listener;
  }

  async loadRootSitemap(): Promise<void> {
    await sitemapOf(this.#services.rootScope, this);
  }

  surroundings(scope: Scope): Surroundings {
    const request = this.#request;
    return {
      files: this.#services.files,
      scope,
      request,
      log: this.#services.log,
      headers: this.headers,
      snapshot: () => this.#snapshot,
      variant: (keys) => variantOf(request, keys),
      pipelines: (dependencies) => this.#pipelines(scope, dependencies),
      adoptProcess: () => () => {},
    };
  }

  async answer(scope: Scope, wants: PipelineCall["wants"]): Promise<Answer> {
    const found = await route(scope, this);
    const { status } = found;
    if (found.kind === "redirect") {
      if (!found.uri.startsWith("cocoon:")) return { status, redirect: found.uri };
      return this.#forward(found.scope, { uri: found.uri, wants });
    }
    if (wants === "nothing") return withoutRunning(status, NOTHING);
    const { plan } = found;
    const { cache, threads } = this.#services;
    const supply = await cache.supply({
      plan,
      wants,
      request: this.#request,
      snapshot: this.#snapshot,
      party: this.#party,
      nested: this.#urgent || this.#thread !== undefined,
      run: (job, onCheckpoint) => {
        const owner = {
          onCheckpoint,
          call: (call: PipelineCall, thread?: RenderThread) => this.#serve(plan.scope, call, thread, !thread),
        };
        return this.#thread?.run(job, owner) ?? threads.run(job, owner, this.#urgent);
      },
    });
    return {
      status,
      outcome: supply.outcome,
      cache: supply.cache,
      prefix: supply.prefix,
      maxAge: maxAgeOf(plan.pipeline, this.#services.log),
    };
  }

  /** Answers a redirect to `cocoon:` with the target's own response. */
  async #forward(scope: Scope, call: PipelineCall): Promise<Answer> {
    const { answer, dependencies, headers } = await this.#descend(scope, call, this.#thread, this.#urgent);
    Object.assign(this.headers, headers);
    if ("outcome" in answer) return { ...answer, outcome: { ...answer.outcome, dependencies } };
    addDependencies(this.dependencies, dependencies);
    return answer;
  }

  /** Serves a `cocoon:` source. Its status and headers are dropped. */
  async #serve(scope: Scope, call: PipelineCall, thread: RenderThread | undefined, urgent: boolean): Promise<Outcome> {
    const { answer, dependencies } = await this.#descend(scope, call, thread, urgent);
    if ("outcome" in answer) return { ...answer.outcome, dependencies, headers: {} };
    const error = new ImagoError(
      "IMAGO_BAD_SOURCE",
      `${call.uri} gives no content: it redirects to ${answer.redirect}.`,
    );
    return { error: error.toData(), dependencies, headers: {} };
  }

  /** Makes a sub-request. What it read is given in terms of this request. Never rejects. */
  async #descend(
    scope: Scope,
    call: PipelineCall,
    thread: RenderThread | undefined,
    urgent: boolean,
  ): Promise<Descent> {
    const target = parseCocoonUri(call.uri);
    const start = target.fromRoot ? this.#services.rootScope : scope;
    const { request, concernsCaller } = subRequest(this.#request, start.prefix + target.path, target);
    const name = `cocoon://${request.path}${target.query && `?${target.query}`}`;
    const inner = new Exchange(this.#services, request, new Snapshot(), { caller: this, thread, urgent, name });
    let answer: Answer;
    try {
      inner.#refuseCycle();
      answer = await inner.answer(start, call.wants);
    } catch (thrown) {
      const error = ImagoError.from(thrown);
      answer = withoutRunning(error.status, { error: error.toData() });
    }
    const dependencies = noDependencies();
    addDependencies(dependencies, inner.dependencies, concernsCaller);
    if ("outcome" in answer) addDependencies(dependencies, answer.outcome.dependencies, concernsCaller);
    return { answer, dependencies, headers: inner.headers };
  }

  #refuseCycle(): void {
    const chain = [this.#name];
    let repeats = false;
    for (let caller = this.#caller; caller; caller = caller.#caller) {
      chain.unshift(caller.#name);
      repeats ||= caller.#name === this.#name && sameParameters(caller.#request, this.#request);
    }
    if (repeats) throw new ImagoError("IMAGO_CYCLE", `a pipeline needs its own output: ${chain.join(" → ")}`);
    if (chain.length > LONGEST_CHAIN) {
      const message = `cocoon: requests nest more than ${LONGEST_CHAIN} deep: ${chain.slice(0, 5).join(" → ")} → …`;
      throw new ImagoError("IMAGO_CYCLE", message);
    }
  }

  /** For routing, as when a mounted sitemap comes from a pipeline. */
  #pipelines(scope: Scope, dependencies: Dependencies): Pipelines {
    return {
      call: async (call) => {
        const outcome = await this.#serve(scope, call, this.#thread, this.#urgent);
        addDependencies(dependencies, outcome.dependencies);
        if ("error" in outcome) throw ImagoError.fromData(outcome.error);
        return "tree" in outcome ? unpackTree(outcome.tree) : outcome.output;
      },
      callNow: ({ uri }) => {
        throw new ImagoError("IMAGO_UNSUPPORTED", `a sitemap's DTD or entity cannot come from a pipeline (${uri}).`);
      },
    };
  }
}

interface Origin {
  readonly caller: Exchange;
  readonly thread: RenderThread | undefined;
  readonly urgent: boolean;
  readonly name: string;
}

interface Descent {
  readonly answer: Answer;
  readonly dependencies: Dependencies;
  readonly headers: Readonly<Record<string, string>>;
}

function withoutRunning(status: number, result: Product | { readonly error: ErrorData }): Answer {
  return {
    status,
    outcome: { ...result, dependencies: noDependencies(), headers: {} },
    cache: "bypass",
    prefix: false,
  };
}

/** Compares first values only, as each level of a cycle repeats its caller's parameters behind its own. */
function sameParameters(one: RequestData, other: RequestData): boolean {
  const keys = [...one.parameters, ...other.parameters].map(([name]) => `parameter:${name}`);
  return variantOf(one, keys) === variantOf(other, keys);
}
