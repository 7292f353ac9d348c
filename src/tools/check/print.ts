import { colours } from "../colours.js";
import { describePlace } from "../../base/errors.js";
import { SEVERITIES, type Severity } from "./findings.js";

const COLOURS = { error: "red", warning: "yellow", note: "cyan" } as const;
const MOST_AFFECTED = 3;

/** A finding as it is printed. Files are named from the site's folder. */
export interface Shown {
  readonly severity: Severity;
  readonly code: string;
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  readonly message: string;
  readonly excerpt?: string;
  readonly affects: readonly string[];
}

export interface Report {
  readonly ok: boolean;
  /** How many were read, and how many compiled. */
  readonly sitemaps: number;
  readonly stylesheets: number;
  readonly findings: readonly Shown[];
}

export function printed({ ok, sitemaps, stylesheets, findings }: Report): string {
  const tally = SEVERITIES.map((severity) => {
    return counted(findings.filter((each) => each.severity === severity).length, severity);
  });
  const work = `Read ${counted(sitemaps, "sitemap")} and compiled ${counted(stylesheets, "stylesheet")}`;
  const summary = `${work}: ${colours[ok ? "green" : "red"](tally.join(", "))}.`;
  return `${[...findings.map(paragraph), summary].join("\n\n")}\n`;
}

function paragraph({ severity, code, file, line, column, message, excerpt, affects }: Shown): string {
  const place = file === undefined ? "" : `${colours.bold(printable(describePlace({ uri: file, line, column })))} `;
  const lines = [`${place}${colours[COLOURS[severity]](severity)} ${colours.dim(code)}`, printable(message)];
  if (excerpt) lines.push(...excerpt.split("\n").map((each) => colours.dim(each)));
  if (affects.length > 0) {
    const more = affects.length > MOST_AFFECTED ? ` and ${affects.length - MOST_AFFECTED} more` : "";
    lines.push(`Affects ${printable(affects.slice(0, MOST_AFFECTED).join(", "))}${more}`);
  }
  return lines.join("\n  ");
}

function printable(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ");
}

function counted(count: number, noun: string): string {
  return `${count || "no"} ${noun}${count === 1 ? "" : "s"}`;
}
