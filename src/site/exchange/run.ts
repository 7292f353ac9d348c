import { maxAgeOf } from "../../pipeline/cache/policy.js";
import { addEffects } from "../../pipeline/effects.js";
import type { Job } from "../../pipeline/job.js";
import type { Plan } from "../../pipeline/plan.js";
import type { Supplied } from "./answer.js";
import { threadCalls } from "./sources.js";
import type { ExchangeState } from "./state.js";

/** Takes a plan's result from the cache, which has a thread run what it lacks. */
export async function runPlan(
  exchange: ExchangeState,
  plan: Plan,
  status: number,
  wants: Job["wants"],
): Promise<Supplied> {
  const { services, request, snapshot, party, lane } = exchange;
  const { outcome, cache, prefix } = await services.cache.supply({
    plan,
    wants,
    request,
    snapshot,
    party,
    nested: lane.urgent || lane.thread !== undefined,
    private: exchange.isPrivate,
    run: (job, onCheckpoint, isAwaited) => {
      const isAbandoned = () => party.isAbandoned?.() === true && !isAwaited();
      const owner = { call: threadCalls(exchange, plan.scope), onCheckpoint, isAbandoned };
      return lane.thread?.run(job, owner) ?? services.threads.run(job, owner, lane.urgent);
    },
  });
  addEffects(exchange.effects, outcome.effects);
  const { account } = exchange;
  if (account) Object.assign(account, { plan, cache, reports: cache === "hit" ? undefined : outcome.reports });
  return { status, outcome, cache, prefix, maxAge: maxAgeOf(plan.pipeline, services.log) };
}
