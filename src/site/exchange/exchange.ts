import { ImagoError, isNotFound } from "../../base/errors.js";
import type { Party } from "../../pipeline/cache/builds.js";
import { maxAgeOf } from "../../pipeline/cache/policy.js";
import type { Forward } from "../../pipeline/component.js";
import { addEffects, hasEffects, noEffects } from "../../pipeline/effects.js";
import type { Job, Outcome, Product } from "../../pipeline/job.js";
import { firstStages, type Plan, type Scope } from "../../pipeline/plan.js";
import { type RequestData, subRequest, variantOf } from "../../pipeline/request.js";
import { addHeaders, forbidsSharing } from "../../pipeline/response-headers.js";
import type { Surroundings } from "../../pipeline/step-context.js";
import type { RenderThread } from "../../pipeline/threads/thread.js";
import type { SitemapListener } from "../../sitemap/declarations.js";
import { lineageOf, Router } from "../../sitemap/route.js";
import type { Decision, Route, Routing } from "../../sitemap/routing.js";
import {
  addDependencies,
  type Dependencies,
  markFailed,
  markPrivate,
  noDependencies,
} from "../../sources/dependencies.js";
import { type PipelineCall, parseCocoonUri } from "../../sources/pipeline-source.js";
import { isRecordUri } from "../../features/records/pages/uri.js";
import { Snapshot } from "../../sources/stamp.js";
import { isRemote } from "../../base/uri.js";
import { MatchBudget } from "../../engine/text/match-budget.js";
import { type Answer, errorOf, withoutRunning } from "./answer.js";
import { cycleAt, type Link } from "./cycles.js";
import type { Attempt, Explanation } from "./explanation.js";
import { serveRecord } from "../../features/records/pages/call.js";
import { serveRemote } from "../remote-call.js";
import { describeError, publicFailure } from "../report.js";
import { routingCalls } from "./sources.js";
import type { Services } from "../services.js";

const NOTHING: Product = { output: { body: new Uint8Array(), contentType: "" }, digest: "" };

/** One request, from outside or from a `cocoon:` source: it is routed, and its plan is run. */
export class Exchange implements Routing {
  /** What routing read. */
  readonly dependencies: Dependencies = noDependencies();
  /** The response headers that routing set. */
  readonly headers: Record<string, string> = {};
  /** Those of routing, and of the pipelines that have run. */
  readonly effects = noEffects();
  /** Whether the answer comes from map:handle-errors. */
  hasRecovered = false;
  readonly facesClient: boolean;
  readonly matchBudget: MatchBudget;
  /** Only for a request that is watched. */
  readonly explanation: Explanation | undefined;
  /** Cuts the request's pipeline short after this many stages. */
  lastStage: number | undefined;
  /** Whether the client has gone. */
  isAbandoned: (() => boolean) | undefined;
  readonly #services: Services;
  readonly #request: RequestData;
  readonly #snapshot: Snapshot;
  readonly #party: Party;
  readonly #caller: Exchange | undefined;
  /** The thread that waits for this request, and is free to run it. */
  readonly #thread: RenderThread | undefined;
  /** Whether a thread is blocked until this request ends. */
  readonly #urgent: boolean;
  /** Whether a caller that handed the request over has forbidden sharing the response. */
  readonly #inheritsPrivacy: boolean;
  readonly #link: Link;
  /** Where a sub-request has sent the client. */
  #globalRedirect: Answer | undefined;

  constructor(services: Services, request: RequestData, snapshot: Snapshot, origin?: Origin) {
    this.facesClient = !origin || (origin.forward !== undefined && origin.caller.facesClient);
    this.matchBudget = new MatchBudget(services.files.settings.limits);
    this.#services = services;
    this.#request = request;
    this.#snapshot = snapshot;
    this.#party = origin
      ? origin.caller.#party
      : { waitingFor: undefined, isAbandoned: () => this.isAbandoned?.() ?? false };
    this.#caller = origin?.caller;
    this.#urgent = origin?.urgent ?? false;
    this.#thread = origin?.thread;
    this.#inheritsPrivacy = origin?.forward !== undefined && origin.caller.#isPrivate;
    this.#link = origin?.link ?? { name: `/${request.path}`, request };
    this.explanation = request.watched
      ? { name: this.#link.name, attempts: [], dependencies: noDependencies() }
      : undefined;
    if (this.explanation && origin) origin.caller.#account?.subRequests.push(this.explanation);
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

  get decisions(): Decision[] | undefined {
    return this.#account?.decisions;
  }

  get #isPrivate(): boolean {
    return this.#inheritsPrivacy || forbidsSharing(this.headers);
  }

  get #account(): Attempt | undefined {
    return this.explanation?.attempts.at(-1);
  }

  async loadRootSitemap(): Promise<void> {
    await lineageOf(this.#services.rootScope, this);
  }

  clearCache(): void {
    void this.#services.cache.clear();
  }

  surroundings(scope: Scope): Surroundings {
    const request = this.#request;
    return {
      files: this.#services.files,
      scope,
      request,
      log: this.#services.log,
      headers: this.headers,
      effects: this.effects,
      snapshot: () => this.#snapshot,
      variant: (keys) => variantOf(request, keys),
      pipelines: (dependencies) =>
        routingCalls((call) => this.#serve(scope, call, this.#thread, this.#urgent), dependencies),
    };
  }

  /** A failure is an answer too. */
  async answer(scope: Scope, wants: PipelineCall["wants"]): Promise<Answer> {
    const router = new Router(this);
    let answer = await this.#attempt(() => router.route(scope), wants);
    // When the server itself gives up, a handler has no better chance, and its status would hide that.
    for (let error = errorOf(answer); error && error.status !== 503 && router.canRecover; error = errorOf(answer)) {
      // A handler may answer 200, and the client would take its form for accepted.
      if (error.code === "IMAGO_FORM_ENCODING") break;
      // A handler's stages are not those that were asked for.
      if (this.#globalRedirect || this.lastStage !== undefined) break;
      if ("outcome" in answer) addDependencies(this.dependencies, answer.outcome.dependencies);
      if (error.status !== 404) markFailed(this.dependencies, "an error was handled");
      this.hasRecovered = true;
      this.#request.failure ??= publicFailure(error, this.#services.files.settings.root);
      const failure = error;
      const handled = await this.#attempt(() => router.recover(failure), wants);
      if (errorOf(handled)?.message === error.message) return handled;
      this.#services.log[error.status === 404 ? "warn" : "error"](
        `${this.#link.name} goes to map:handle-errors: ${describeError(error)}`,
      );
      answer = handled;
    }
    // What the pipeline read has led to the redirect.
    if (this.#globalRedirect && "outcome" in answer) addDependencies(this.dependencies, answer.outcome.dependencies);
    return this.#globalRedirect ?? answer;
  }

  /** Runs a plan that no sitemap has chosen. */
  runPlan(plan: Plan): Promise<Answer> {
    return this.#run(plan, 200, "bytes");
  }

  #attempt(find: () => Promise<Route>, wants: PipelineCall["wants"]): Promise<Answer> {
    const { explanation } = this;
    if (!explanation) return this.#follow(find, wants);
    const attempt: Attempt = { decisions: [], subRequests: [] };
    explanation.attempts.push(attempt);
    return this.#follow(find, wants).then((answer) => {
      attempt.error = errorOf(answer)?.toData();
      addDependencies(explanation.dependencies, this.dependencies);
      if ("outcome" in answer) addDependencies(explanation.dependencies, answer.outcome.dependencies);
      return answer;
    });
  }

  async #follow(find: () => Promise<Route>, wants: PipelineCall["wants"]): Promise<Answer> {
    try {
      const route = await find();
      if (route.kind === "redirect") return await this.#redirect(route, { uri: route.uri }, wants);
      if (wants === "nothing") return withoutRunning(route.status, NOTHING);
      const { lastStage } = this;
      const answer = await (lastStage === undefined
        ? this.#run(route.plan, route.status, wants)
        : this.#run(firstStages(route.plan, lastStage), 200, "tree"));
      if (!("outcome" in answer && "output" in answer.outcome)) return answer;
      const { output, dependencies, headers } = answer.outcome;
      if (!output.forward) return output.status ? { ...answer, status: output.status } : answer;
      addDependencies(this.dependencies, dependencies);
      addHeaders(this.headers, headers);
      const { forward, status } = output;
      const forwarded = await this.#redirect({ scope: route.plan.scope, status: 302, global: false }, forward, wants);
      return status && !errorOf(forwarded) ? { ...forwarded, status } : forwarded;
    } catch (thrown) {
      const error = ImagoError.from(thrown);
      return withoutRunning(error.status, { error: error.toData() });
    }
  }

  async #run(plan: Plan, status: number, wants: Job["wants"]): Promise<Answer> {
    const { cache, threads } = this.#services;
    const supply = await cache.supply({
      plan,
      wants,
      request: this.#request,
      snapshot: this.#snapshot,
      party: this.#party,
      nested: this.#urgent || this.#thread !== undefined,
      private: this.#isPrivate,
      run: (job, onCheckpoint, isAwaited) => {
        const owner = {
          onCheckpoint,
          isAbandoned: () => this.#party.isAbandoned?.() === true && !isAwaited(),
          call: (call: PipelineCall, thread?: RenderThread) => this.#serve(plan.scope, call, thread, !thread),
        };
        return this.#thread?.run(job, owner) ?? threads.run(job, owner, this.#urgent);
      },
    });
    addEffects(this.effects, supply.outcome.effects);
    const reports = supply.cache === "hit" ? undefined : supply.outcome.reports;
    if (this.#account) Object.assign(this.#account, { plan, cache: supply.cache, reports });
    return {
      status,
      outcome: supply.outcome,
      cache: supply.cache,
      prefix: supply.prefix,
      maxAge: maxAgeOf(plan.pipeline, this.#services.log),
    };
  }

  /** A redirect to `cocoon:` is answered with the target's own response. */
  async #redirect(
    { scope, status, global }: { scope: Scope; status: number; global: boolean },
    forward: Forward,
    wants: PipelineCall["wants"],
  ): Promise<Answer> {
    const { uri } = forward;
    if (this.#account) this.#account.redirect = uri;
    if (!uri.startsWith("cocoon:")) {
      const redirect = { status, redirect: uri };
      for (let each = global ? this.#caller : undefined; each; each = each.#caller) each.#globalRedirect = redirect;
      this.dependencies.uncacheable ??= "it redirects";
      return redirect;
    }
    const { answer, dependencies, inner } = await this.#descend(
      scope,
      { uri, wants },
      { thread: this.#thread, urgent: this.#urgent, forward },
    );
    addHeaders(this.headers, inner.headers);
    addEffects(this.effects, inner.effects);
    this.hasRecovered ||= inner.hasRecovered;
    if ("outcome" in answer) return { ...answer, outcome: { ...answer.outcome, dependencies } };
    addDependencies(this.dependencies, dependencies);
    return answer;
  }

  /** Serves a `cocoon:` source, a record or a URL. */
  async #serve(scope: Scope, call: PipelineCall, thread: RenderThread | undefined, urgent: boolean): Promise<Outcome> {
    let outcome: Outcome;
    if (isRecordUri(call.uri)) outcome = await serveRecord(call, this.#services);
    else if (isRemote(call.uri)) outcome = await serveRemote(call, this.#services);
    else outcome = await this.#servePipeline(scope, call, { thread, urgent });
    // The caller may go on without the source. One that is merely missing is watched like any other.
    if ("error" in outcome && !isNotFound(ImagoError.fromData(outcome.error))) {
      markFailed(outcome.dependencies, "a source could not be read");
    }
    return outcome;
  }

  /** Its status and headers are dropped, and so are its effects unless it has redirected the client. */
  async #servePipeline(scope: Scope, call: PipelineCall, way: Omit<Origin, "caller" | "link">): Promise<Outcome> {
    const { answer, dependencies, inner } = await this.#descend(scope, call, way);
    if (this.#globalRedirect && "redirect" in answer) addEffects(this.effects, inner.effects);
    if ("outcome" in answer) return { ...answer.outcome, dependencies, headers: {}, effects: undefined };
    const error = new ImagoError(
      "IMAGO_BAD_SOURCE",
      `${call.uri} gives no content: it redirects to ${answer.redirect}.`,
    );
    return { error: error.toData(), dependencies, headers: {} };
  }

  /** Makes a sub-request. What it read is given in terms of this request. Never rejects. */
  async #descend(scope: Scope, call: PipelineCall, way: Omit<Origin, "caller" | "link">): Promise<Descent> {
    const target = parseCocoonUri(call.uri);
    const start = target.fromRoot ? this.#services.rootScope : scope;
    const { request, concernsCaller } = subRequest(this.#request, start.prefix + target.path, target);
    const name = `cocoon://${request.path}${target.query && `?${target.query}`}`;
    if (way.forward?.data !== undefined) request.flowData = way.forward.data;
    if (way.forward?.attributes)
      request.attributes = new Map([...(request.attributes ?? []), ...way.forward.attributes]);
    const link = { name, request, caller: this.#link };
    const inner = new Exchange(this.#services, request, new Snapshot(), { ...way, caller: this, link });
    if (way.forward) inner.lastStage = this.lastStage;
    const cycle = cycleAt(link, this.#services.files.settings.limits);
    const answer = cycle
      ? withoutRunning(cycle.status, { error: cycle.toData() })
      : await inner.answer(start, call.wants);
    const dependencies = noDependencies();
    addDependencies(dependencies, inner.dependencies, concernsCaller);
    if ("outcome" in answer) addDependencies(dependencies, answer.outcome.dependencies, concernsCaller);
    // A cookie that follows from what was read, as a locale's does, says nothing more about the visitor.
    if (forbidsSharing(inner.headers) || (hasEffects(inner.effects) && dependencies.uncacheable !== undefined)) {
      markPrivate(dependencies, `${name} is for one visitor`);
    }
    return { answer, dependencies, inner };
  }
}

interface Origin {
  readonly caller: Exchange;
  readonly thread: RenderThread | undefined;
  readonly urgent: boolean;
  /** Set if the caller hands the request over, and does not use the result itself. */
  readonly forward?: Forward;
  readonly link: Link;
}

interface Descent {
  readonly answer: Answer;
  readonly dependencies: Dependencies;
  readonly inner: Exchange;
}
