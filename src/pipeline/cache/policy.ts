import { setting } from "../../config/configuration.js";
import { describePlace } from "../../base/errors.js";
import type { Log } from "../../base/log.js";
import type { Declaration, Step } from "../plan.js";

export interface CachePolicy {
  /** Whether the trees between stages are cached. */
  readonly stages: boolean;
  /** Whether finished responses are cached. */
  readonly responses: boolean;
  /** For an `expires` pipeline: for how many seconds even the result of steps that are not cacheable is reused. */
  readonly lifetime?: number;
}

const NO_CACHING: CachePolicy = { stages: false, responses: false };
const DEFAULT_LIFETIME = 180;
const DAY = 86_400;
const UNIT_SECONDS = new Map([
  ["year", 365 * DAY],
  ["month", 30 * DAY],
  ["week", 7 * DAY],
  ["day", DAY],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
]);

/** Cocoon's pipeline classes all say in their names whether they cache. */
function caches({ className }: Declaration): boolean {
  return className.includes("Caching") && !className.includes("NonCaching");
}

/** The policy that cocoon.xconf's event-pipeline and stream-pipeline allow. */
export function sitePolicy(pipes: readonly Declaration[]): CachePolicy {
  const allowedBy = (name: string): boolean => pipes.every((pipe) => pipe.name !== name || caches(pipe));
  return { stages: allowedBy("event-pipeline"), responses: allowedBy("stream-pipeline") };
}

export function pipelinePolicy(pipeline: Step, site: CachePolicy): CachePolicy {
  if (!caches(pipeline.declaration)) return NO_CACHING;
  if (!pipeline.declaration.className.endsWith("ExpiresCachingProcessingPipeline")) return site;
  const seconds = Number.parseInt(parameterOf(pipeline, "cache-expires") ?? "", 10);
  const lifetime = Number.isNaN(seconds) ? (maxAgeOf(pipeline) ?? DEFAULT_LIFETIME) : seconds;
  if (lifetime === 0) return NO_CACHING;
  return { ...site, lifetime: lifetime < 0 ? Number.POSITIVE_INFINITY : lifetime };
}

/** For how many seconds clients may keep a response: the `expires` parameter, such as "access plus 2 hours". */
export function maxAgeOf(pipeline: Step, log?: Log): number | undefined {
  const text = parameterOf(pipeline, "expires")?.trim();
  if (!text) return undefined;
  const amounts = /^(?:now|access|modification)((?:\s+(?:plus\s+)?\d+\s+[a-z]+)*)$/.exec(text)?.[1];
  let seconds = amounts === undefined ? Number.NaN : 0;
  for (const [, count, unit] of amounts?.matchAll(/(\d+)\s+([a-z]+?)s?\b/g) ?? []) {
    seconds += Number(count) * (UNIT_SECONDS.get(unit) ?? Number.NaN);
  }
  if (!Number.isNaN(seconds)) return seconds;
  log?.warn(`${describePlace(pipeline.location)} expires="${text}" is ignored. Write it like "access plus 2 hours".`);
  return undefined;
}

function parameterOf({ parameters, declaration }: Step, name: string): string | undefined {
  return parameters[name] ?? setting(declaration.configuration, name);
}
