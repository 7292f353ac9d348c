import { describePlace, type Location } from "../../errors.js";
import type { StepReport } from "../../pipeline/job.js";
import type { Plan, Step } from "../../pipeline/plan.js";
import type { Attempt, Explanation } from "../../site/explanation.js";
import type { SiteRequest } from "../../site/messages.js";
import { relativeToSite } from "../../site/report.js";
import type { OpenSite } from "../../site/site.js";
import type { Decision } from "../../sitemap/routing.js";
import { withoutCredentials } from "../../sources/remote/credentials.js";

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

type Client = Pick<SiteRequest, "headers" | "connection">;

/** Makes a GET request for what the keeper typed. Unless `cached`, every step runs and the cache is left alone. */
export async function accountOf(site: OpenSite, typed: string, client: Client, cached: boolean): Promise<Account> {
  const url = siteUrlOf(typed.trim(), site.basePath);
  const start = performance.now();
  const { response, explanation } = await site.watch({ url, ...client }, { fresh: !cached });
  const ms = performance.now() - start;
  if (!Buffer.isBuffer(response.body)) response.body.destroy();
  const tidy = (text: string): string => withoutCredentials(relativeToSite(text, site.services.files.settings.root));
  const read = explanation?.dependencies;
  return {
    url,
    status: response.status,
    contentType: response.headers["content-type"],
    ms,
    uncacheable: read?.uncacheable && tidy(read.uncacheable),
    rows: (explanation ? rowsOf(explanation, 0) : []).map((row) => ({
      ...row,
      subject: tidy(row.subject),
      place: row.place && tidy(row.place),
      note: row.note && tidy(row.note),
      uncacheable: row.uncacheable && tidy(row.uncacheable),
    })),
    files: [...(read?.files.keys() ?? [])].map(tidy).sort(),
    urls: [...(read?.urls.keys() ?? []), ...(read?.records.keys() ?? [])].map(tidy),
    requestValues: [...(read?.requestKeys ?? [])],
  };
}

/** Takes a path with or without the base path, or a whole address, whose host is ignored. */
function siteUrlOf(typed: string, basePath: string): string {
  const path = typed.replace(/^(?:https?:\/\/[^/?#]*)?\/?/i, "/").replace(/#.*/s, "");
  return path.startsWith(`${basePath}/`) ? path : basePath + path;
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
