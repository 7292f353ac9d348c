import { describePlace, type ErrorData, type Location } from "../../base/errors.js";
import { pipelinePolicy } from "../../pipeline/cache/policy.js";
import type { Plan, Step } from "../../pipeline/plan.js";
import type { Decision } from "../../sitemap/routing.js";
import { withoutCredentials } from "../../sources/remote/credentials.js";
import { excerptOf } from "./excerpt.js";
import type { Attempt, Explanation } from "../../site/exchange/explanation.js";
import { relativeToSite } from "../../site/report.js";
import type { OpenSite } from "../../site/site.js";

/** A turn in a sitemap, or a step of a pipeline. */
export interface Row {
  /** For a step that gives XML, counting from 1. */
  readonly stage?: number;
  /** The sitemap element, without its prefix. */
  readonly element: string;
  readonly subject: string;
  /** Its variables, parameters or parts. */
  readonly details: readonly string[];
  readonly place: string;
  readonly ms?: number;
  /** Such as its XSLT engine. */
  readonly note?: string;
  readonly failed?: boolean;
}

export interface Fault {
  readonly code: string;
  readonly message: string;
  readonly place?: string;
  readonly excerpt?: string;
  /** The way that led there, innermost first. */
  readonly trail: readonly { readonly label: string; readonly place: string }[];
  /** Only for a failure of Imago itself. */
  readonly stack?: string;
}

/** One attempt at a request, in words. */
export interface Outline {
  readonly name: string;
  /** Whether this is the way through map:handle-errors. */
  readonly handlesError: boolean;
  readonly turns: readonly Row[];
  readonly steps: readonly Row[];
  readonly fromCache: boolean;
  /** How far the chain of keys reaches. */
  readonly caching?: string;
  readonly redirect?: string;
  readonly error?: ErrorData;
  readonly subRequests: readonly Outline[];
}

/** Files are named from the site's root, and URLs lose their passwords. */
export function forKeeper(text: string, site: OpenSite): string {
  return withoutCredentials(relativeToSite(text, site.services.files.settings.root));
}

export function outlinesOf({ name, attempts }: Explanation, site: OpenSite): Outline[] {
  return attempts.map((attempt, index) => ({
    name: forKeeper(name, site),
    handlesError: index > 0,
    turns: attempt.decisions.map((decision) => turnOf(decision, site)),
    steps: stepsOf(attempt, site),
    fromCache: attempt.cache === "hit",
    caching: attempt.plan && !attempt.error ? forKeeper(cachingOf(attempt.plan, attempt), site) : undefined,
    redirect: attempt.redirect && forKeeper(attempt.redirect, site),
    error: attempt.error,
    subRequests: attempt.subRequests.flatMap((each) => outlinesOf(each, site)),
  }));
}

/** Each outline, and then those of its sub-requests. */
export function flattened(outlines: readonly Outline[]): Outline[] {
  return outlines.flatMap((outline) => [outline, ...flattened(outline.subRequests)]);
}

export function faultOf({ code, message, location, trail, stack }: ErrorData, site: OpenSite): Fault {
  const where = location ?? trail[0]?.location;
  return {
    code,
    message: forKeeper(message, site),
    place: where && forKeeper(describePlace(where), site),
    excerpt: where && excerptOf(where, site),
    trail: trail.map((frame) => ({ label: forKeeper(frame.label, site), place: lineOf(frame.location, site) })),
    stack: code === "IMAGO_INTERNAL" ? stack : undefined,
  };
}

export function describeTime(ms: number): string {
  return `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}

function lineOf({ uri, line }: Location, site: OpenSite): string {
  return forKeeper(describePlace({ uri, line }), site);
}

function turnOf({ element, subject, variables = new Map(), location }: Decision, site: OpenSite): Row {
  return {
    element,
    subject: forKeeper(element === "match" ? `"${subject}"` : subject, site),
    details: [...variables].map(([name, value]) => forKeeper(`{${name}} = "${value}"`, site)),
    place: lineOf(location, site),
  };
}

function stepsOf({ plan, reports, error }: Attempt, site: OpenSite): Row[] {
  if (!plan) return [];
  const failedAt = error?.trail.at(-1)?.location;
  return [...plan.stages, plan.last].map((step, index) => {
    const report = reports?.[index];
    const parts = (step.parts ?? []).map(({ src }) => `part ${src}`);
    const parameters = Object.entries(step.parameters)
      // Those of map:aggregate are its attributes, empty where it has none.
      .filter(([, value]) => value || !step.parts)
      .map(([name, value]) => `${name} = "${value}"`);
    return {
      stage: index < plan.stages.length ? index + 1 : undefined,
      element: elementOf(step, index, plan),
      subject: step.parts ? "" : forKeeper(`${step.declaration.name} ${step.src}`.trim(), site),
      details: [...parts, ...parameters].map((detail) => forKeeper(detail, site)),
      place: lineOf(step.location, site),
      ms: report?.ms,
      note: report?.note,
      failed: !report && failedAt && describePlace(failedAt) === describePlace(step.location),
    };
  });
}

function elementOf(step: Step, index: number, { stages }: Plan): string {
  if (index === stages.length) return index === 0 ? "read" : "serialize";
  if (index > 0) return "transform";
  return step.parts ? "aggregate" : "generate";
}

function cachingOf({ pipeline, stages }: Plan, { cache, reports = [] }: Attempt): string {
  if (cache === "hit") return "The result came from the cache.";
  const { responses, lifetime } = pipelinePolicy(pipeline, { stages: true, responses: true });
  const owner = `the "${pipeline.declaration.name}" pipeline at ${describePlace(pipeline.location)}`;
  if (!responses) return `Nothing is cached: ${owner} does not cache.`;
  if (cache !== "bypass" && lifetime !== undefined) {
    const span = Number.isFinite(lifetime) ? `for ${lifetime} s` : "without a time limit";
    return `The result is kept ${span} by ${owner}, whatever its steps.`;
  }
  const cut = reports.findIndex((report) => report?.uncacheable !== undefined);
  if (cut >= 0) {
    const step = cut < stages.length ? `stage ${cut + 1}` : "the last step";
    return `The key chain stops at ${step}: ${reports[cut]?.uncacheable}. From there on, it runs for every request.`;
  }
  if (cache === "bypass") return "The result is not cached: cocoon.xconf names a pipeline class that does not cache.";
  return "The key chain is whole: the result can be cached.";
}
