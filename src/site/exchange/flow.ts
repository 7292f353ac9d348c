import { ImagoError } from "../../base/errors.js";
import { maxAgeOf } from "../../pipeline/cache/policy.js";
import { addEffects } from "../../pipeline/effects.js";
import { addHeaders } from "../../pipeline/response-headers.js";
import type { FlowRoute } from "../../sitemap/routing.js";
import { addDependencies } from "../../sources/dependencies.js";
import type { PipelineCall } from "../../sources/pipeline-source.js";
import { tasksIn } from "../../threads/task.js";
import { type Answer, emptyPage, errorOf, uncached } from "./answer.js";
import { threadCalls } from "./sources.js";
import type { ExchangeState } from "./state.js";
import { redirect } from "./sub-requests.js";

const CALL_FLOW = tasksIn<typeof import("../../components/flow/script/call.js")>(
  new URL("../../components/flow/script/call.js", import.meta.url),
)("callFlow");

/** Calls a flowscript function on a thread. It ends in a forward, a redirect or a bare status. */
export async function runFlow(
  exchange: ExchangeState,
  { scope, call, pipeline }: FlowRoute,
  wants: PipelineCall["wants"],
): Promise<Answer> {
  exchange.declineFlow?.();
  const { services, request, party, lane, account } = exchange;
  const { src: name, location } = call;
  // An explanation lists it as one step.
  const plan = { scope, stages: [], last: call, pipeline };
  const shown = {
    what: `the flowscript ${name}()`,
    advice: "Look for an endless loop.",
    steps: [`flow ${name}`],
    location,
  };
  const work = { task: CALL_FLOW, input: call, scope, request, ...shown };
  const owner = { call: threadCalls(exchange, scope), isAbandoned: party.isAbandoned };
  const ended = await (lane.thread?.perform(work, owner) ?? services.threads.perform(work, owner, lane.urgent));
  const { dependencies, headers } = ended;
  addEffects(exchange.effects, ended.effects);
  if (account) Object.assign(account, { plan, cache: "bypass" });
  if ("error" in ended) return uncached(ImagoError.fromData(ended.error).status, ended);
  const { forward, status, ms } = ended.result;
  if (account) account.reports = [{ ms, uncacheable: dependencies.uncacheable }];
  if (!forward) {
    const page = emptyPage(headers["content-type"] ?? "text/plain; charset=UTF-8");
    return { ...uncached(status ?? 200, { ...page, dependencies, headers }), maxAge: maxAgeOf(pipeline, services.log) };
  }
  addDependencies(exchange.dependencies, dependencies);
  addHeaders(exchange.headers, headers);
  const forwarded = await redirect(exchange, { ...forward, scope, status: 302 }, wants);
  return status && !errorOf(forwarded) ? { ...forwarded, status } : forwarded;
}
