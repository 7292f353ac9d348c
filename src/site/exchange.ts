import { ImagoError } from "../errors.js";
import type { Log } from "../log.js";
import type { Job, Outcome } from "../pipeline/job.js";
import type { Scope } from "../pipeline/plan.js";
import { type RequestData, subRequest, variantOf } from "../pipeline/request.js";
import type { Surroundings } from "../pipeline/step-context.js";
import type { JobOwner, RenderThread } from "../pipeline/threads/thread.js";
import type { Threads } from "../pipeline/threads/threads.js";
import { type Route, type Routing, route } from "../sitemap/route.js";
import { addDependencies, type Dependencies, noDependencies } from "../sources/dependencies.js";
import { type PipelineCall, type Pipelines, parseCocoonUri } from "../sources/pipeline-source.js";
import type { SiteFiles } from "../sources/sources.js";
import { Snapshot } from "../sources/stamp.js";
import { unpackTree } from "../xml/pack.js";

/** Longer chains of `cocoon:` requests are cycles whose URIs keep changing. */
const LONGEST_CHAIN = 100;
const NOTHING = { body: new Uint8Array(), contentType: "" };

/** What all the requests of a site share. */
export interface Services {
  readonly files: SiteFiles;
  readonly rootScope: Scope;
  readonly threads: Threads;
  readonly log: Log;
}

export type Answer = { readonly status: number } & ({ readonly outcome: Outcome } | { readonly redirect: string });

/** One request, from outside or from a `cocoon:` source: it is routed, and its plan is run. */
export class Exchange implements Routing {
  /** What routing read. */
  readonly dependencies: Dependencies = noDependencies();
  /** The response headers that routing set. */
  readonly headers: Record<string, string> = {};
  readonly #services: Services;
  readonly #request: RequestData;
  readonly #snapshot: Snapshot;
  readonly #caller: Exchange | undefined;
  /** The thread that waits for this request, and is free to run it. */
  readonly #thread: RenderThread | undefined;
  /** The `cocoon:` URI, from the root. */
  readonly #name: string;

  constructor(services: Services, request: RequestData, snapshot: Snapshot, origin?: Origin) {
    this.#services = services;
    this.#request = request;
    this.#snapshot = snapshot;
    this.#caller = origin?.caller;
    this.#thread = origin?.thread;
    this.#name = origin?.name ?? `/${request.path}`;
  }

  get path(): string {
    return this.#request.path;
  }

  get internal(): boolean {
    return this.#caller !== undefined;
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
    const found: Route = await route(scope, this);
    const { status } = found;
    if (found.kind === "redirect") {
      if (!found.uri.startsWith("cocoon:")) return { status, redirect: found.uri };
      return this.#forward(found.scope, { uri: found.uri, wants });
    }
    if (wants === "nothing")
      return { status, outcome: { output: NOTHING, dependencies: noDependencies(), headers: {} } };
    const job: Job = { plan: found.plan, request: this.#request, wants };
    const owner: JobOwner = { call: (call, thread) => this.#serve(found.plan.scope, call, thread) };
    return { status, outcome: await (this.#thread ?? this.#services.threads).run(job, owner) };
  }

  /** Answers a redirect to `cocoon:` with the target's own response. */
  async #forward(scope: Scope, call: PipelineCall): Promise<Answer> {
    const { answer, dependencies, headers } = await this.#descend(scope, call, this.#thread);
    Object.assign(this.headers, headers);
    if ("outcome" in answer) return { status: answer.status, outcome: { ...answer.outcome, dependencies } };
    addDependencies(this.dependencies, dependencies);
    return answer;
  }

  /** Serves a `cocoon:` source. Its status and headers are dropped. */
  async #serve(scope: Scope, call: PipelineCall, thread: RenderThread | undefined): Promise<Outcome> {
    const { answer, dependencies } = await this.#descend(scope, call, thread);
    if ("outcome" in answer) return { ...answer.outcome, dependencies, headers: {} };
    const error = new ImagoError(
      "IMAGO_BAD_SOURCE",
      `${call.uri} gives no content: it redirects to ${answer.redirect}.`,
    );
    return { error: error.toData(), dependencies, headers: {} };
  }

  /** Makes a sub-request. What it read is given in terms of this request. Never rejects. */
  async #descend(scope: Scope, call: PipelineCall, thread: RenderThread | undefined): Promise<Descent> {
    const target = parseCocoonUri(call.uri);
    const start = target.fromRoot ? this.#services.rootScope : scope;
    const { request, concernsCaller } = subRequest(this.#request, start.prefix + target.path, target);
    const name = `cocoon://${request.path}${target.query && `?${target.query}`}`;
    const inner = new Exchange(this.#services, request, new Snapshot(), { caller: this, thread, name });
    let answer: Answer;
    try {
      inner.#refuseCycle();
      answer = await inner.answer(start, call.wants);
    } catch (thrown) {
      const error = ImagoError.from(thrown);
      answer = {
        status: error.status,
        outcome: { error: error.toData(), dependencies: noDependencies(), headers: {} },
      };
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
        const outcome = await this.#serve(scope, call, this.#thread);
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
  readonly name: string;
}

interface Descent {
  readonly answer: Answer;
  readonly dependencies: Dependencies;
  readonly headers: Readonly<Record<string, string>>;
}

/** Compares first values only, as each level of a cycle repeats its caller's parameters behind its own. */
function sameParameters(one: RequestData, other: RequestData): boolean {
  const keys = [...one.parameters, ...other.parameters].map(([name]) => `parameter:${name}`);
  return variantOf(one, keys) === variantOf(other, keys);
}
