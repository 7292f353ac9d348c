import { describePlace, type Location } from "../base/errors.js";
import type { StepReport } from "../pipeline/job.js";
import type { Plan, Step } from "../pipeline/plan.js";
import type { Connection } from "../pipeline/request-values.js";
import type { Attempt, Explanation } from "../site/exchange/explanation.js";
import type { SiteRequest } from "../site/messages.js";
import { relativeToSite } from "../site/report.js";
import type { OpenSite, Watched } from "../site/site.js";
import { visit } from "../tools/explain/visit.js";
import type { Decision } from "../sitemap/routing.js";
import { withoutCredentials } from "../sources/remote/credentials.js";

/** One box of the diagram. */
interface Row extends Partial<StepReport> {
  readonly kind: "request" | "turn" | "step" | "redirect" | "error";
  /** How many requests it lies within. */
  readonly depth: number;
  readonly label: string;
  readonly subject: string;
  readonly place?: string;
}

/** A request's explanation in the order in which it is drawn, with paths from the site's folder. */
export interface Account {
  readonly url: string;
  /** Where redirects within the site led, in order. The status and type are those of the last. */
  readonly redirects: string[];
  /** Where the last answer points, if that was not followed. */
  readonly location?: string;
  readonly status: number;
  readonly contentType?: string;
  readonly ms: number;
  readonly uncacheable?: string;
  readonly rows: Row[];
  readonly files: string[];
  /** With the `records:` URIs. */
  readonly urls: string[];
  readonly requestValues: string[];
}

interface Client {
  readonly host: string;
  readonly connection: Connection;
}

/**
 * Makes a GET request for what the keeper typed, and follows its redirects. A whole address gives the request its host
 * and scheme, but only this site is asked. Unless `cached`, every step runs and the cache is left alone.
 */
export async function accountOf(site: OpenSite, typed: string, client: Client, cached: boolean): Promise<Account> {
  const urls: string[] = [];
  const explanations: Explanation[] = [];
  const ask = async (request: SiteRequest, { protocol }: URL): Promise<Watched> => {
    const connection: Connection = { ...client.connection, scheme: protocol === "https:" ? "https" : "http" };
    const watched = await site.watch({ ...request, connection }, { fresh: !cached });
    urls.push(request.url);
    if (watched.explanation) explanations.push(watched.explanation);
    return watched;
  };
  const origin = URL.parse(`${client.connection.scheme}://${client.host}`)?.origin ?? "http://localhost";
  const start = performance.now();
  const { response, explanation } = await visit(typed, ask, { origin, basePath: site.basePath });
  const ms = performance.now() - start;
  if (!Buffer.isBuffer(response.body)) response.body.destroy();
  const tidy = (text: string): string => withoutCredentials(relativeToSite(text, site.services.files.settings.root));
  const allRead = (names: (read: Explanation["dependencies"]) => Iterable<string>): string[] => [
    ...new Set(explanations.flatMap(({ dependencies }) => [...names(dependencies)])),
  ];
  const uncacheable = explanation?.dependencies.uncacheable;
  const rows = explanations.flatMap((each) => rowsOf(each, 0));
  return {
    url: urls[0],
    redirects: urls.slice(1),
    location: response.headers.location,
    status: response.status,
    contentType: response.headers["content-type"],
    ms,
    uncacheable: uncacheable && tidy(uncacheable),
    rows: rows.map((row) => ({
      ...row,
      subject: tidy(row.subject),
      place: row.place && tidy(row.place),
      note: row.note && tidy(row.note),
      uncacheable: row.uncacheable && tidy(row.uncacheable),
    })),
    files: allRead((read) => read.files.keys())
      .map(tidy)
      .sort(),
    urls: allRead((read) => [...read.urls.keys(), ...read.versions.keys()]).map(tidy),
    requestValues: allRead((read) => read.requestKeys),
  };
}

function rowsOf({ name, attempts }: Explanation, depth: number): Row[] {
  return attempts.flatMap((attempt, index): Row[] => [
    { kind: "request", depth, label: index === 0 ? "GET" : "handle-errors", subject: name, note: attempt.cache },
    ...attempt.decisions.map((decision) => turnOf(decision, depth + 1)),
    ...(attempt.plan ? stepsOf(attempt.plan, attempt.reports, depth + 1) : []),
    ...endOf(attempt, depth + 1),
    ...attempt.subRequests.flatMap((inner) => rowsOf(inner, depth + 1)),
  ]);
}

function turnOf({ element, subject, variables, location }: Decision, depth: number): Row {
  // {0} is the whole path, which the request's own box shows.
  const values = [...(variables ?? [])].filter(([name]) => name !== "0");
  const note = values.map(([name, value]) => `{${name}} = "${value}"`).join(", ");
  return { kind: "turn", depth, label: element, subject: subject || '""', note: note || undefined, ...at(location) };
}

function stepsOf({ stages, last }: Plan, reports: Attempt["reports"], depth: number): Row[] {
  const labelOf = (step: Step, index: number): string => {
    if (index === stages.length) return index === 0 ? "read" : "serialize";
    if (index > 0) return "transform";
    return step.parts ? "aggregate" : "generate";
  };
  return [...stages, last].map((step, index) => ({
    kind: "step",
    depth,
    label: labelOf(step, index),
    subject: step.parts?.map(({ src }) => src).join(" + ") ?? `${step.declaration.name} ${step.src}`.trim(),
    ...at(step.location),
    ...reports?.[index],
  }));
}

function endOf({ redirect, error }: Attempt, depth: number): Row[] {
  const rows: Row[] = [];
  if (redirect !== undefined) rows.push({ kind: "redirect", depth, label: "redirect", subject: redirect });
  if (!error) return rows;
  const location = error.location ?? error.trail[0]?.location;
  return [...rows, { kind: "error", depth, label: "error", subject: error.code, note: error.message, ...at(location) }];
}

function at(location: Location | undefined): { place?: string } {
  return { place: location && describePlace(location) };
}
