import { STATUS_CODES } from "node:http";
import { escapeUTF8 as escaped } from "entities";
import { describeTime, type Fault, type Outline, type Row } from "../explain/outline.js";

const STYLE = `
  :root { color-scheme: light dark; --bad: #b42318; --faint: #667085; --panel: #8881; --rule: #8883 }
  @media (prefers-color-scheme: dark) { :root { --bad: #ff8a80; --faint: #a0a8b8 } }
  body { font: 1rem/1.5 system-ui, sans-serif; max-width: 60rem; margin: 0 auto; padding: 2.5rem 1.25rem }
  body { overflow-wrap: anywhere }
  h1 { font-size: 1.4rem; line-height: 1.35; margin: .4rem 0 1.25rem; white-space: pre-wrap }
  h2 { font-size: 1rem; margin: 2rem 0 .5rem }
  code, pre, .row { font: .875rem/1.5 ui-monospace, monospace }
  figure { margin: 0; background: var(--panel); border-left: 4px solid var(--bad); border-radius: 4px }
  figcaption { padding: .6rem 1rem; font-weight: 600 }
  pre { margin: 0; padding: .25rem 1rem .75rem; overflow-x: auto }
  ul, ol { list-style: none; margin: .75rem 0; padding: 0 }
  section section { margin-left: .25rem; padding-left: 1rem; border-left: 2px solid var(--rule) }
  .row { display: grid; grid-template-columns: 1.5rem 5.5rem 1fr auto; gap: 0 .5rem; padding: .4rem .5rem }
  .row { border-top: 1px solid var(--rule) }
  .row small { display: block; font-size: inherit }
  .failed { background: var(--panel); box-shadow: inset 4px 0 var(--bad) }
  .bad { color: var(--bad); font-weight: 600 }
  .faint, small, footer { color: var(--faint) }
  footer { margin-top: 2.5rem; font-size: .875rem }
  @media (max-width: 40rem) {
    .row { grid-template-columns: 1rem 5rem 1fr }
    .row > :last-child { grid-column: 3 }
  }
`;

export interface Failure {
  /** Its method and URL. */
  readonly request: string;
  readonly status: number;
  readonly fault: Fault;
  /** Those that were run through on the way. */
  readonly mistakes: readonly Fault[];
  readonly outlines: readonly Outline[];
  /** The address of the script that reloads the page. */
  readonly script: string | undefined;
}

/** What a site's author sees in place of a page: the cause, the line at fault, and the way there. */
export function devErrorPage({ request, status, fault, mistakes, outlines, script }: Failure): string {
  const title = `${status} ${STATUS_CODES[status]}`;
  const trail = fault.trail.map(({ label, place }) => `<li><code>in ${escaped(`${label} at ${place}`)}</code></li>`);
  return `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>${title}: ${fault.code}</title>
<style>${STYLE}</style>
<div><span class="bad">${title}</span> <code class="faint">${fault.code} · ${escaped(request)}</code></div>
<h1>${escaped(fault.message)}</h1>
${figure(fault.place, fault.excerpt)}
<ul class="faint">${trail.join("")}</ul>
${fault.stack ? figure("Imago's own stack", fault.stack) : ""}
${mistakes.length > 0 ? "<h2>Mistakes</h2>" : ""}
${mistakes.map(({ message, place, excerpt }) => `<p>${escaped(message)}</p>${figure(place, excerpt)}`).join("\n")}
${outlines.map((outline) => section(outline, "Pipeline of")).join("\n")}
<footer>Shown by <code>imago serve --dev</code>.${script ? " Save a fix, and this page reloads." : ""}</footer>
${script ? `<script src="${escaped(script)}" async></script>` : ""}
</html>
`;
}

function figure(caption: string | undefined, text: string | undefined): string {
  if (caption === undefined) return "";
  const quoted = text ? `<pre tabindex="0">${escaped(text)}</pre>` : "";
  return `<figure><figcaption><code>${escaped(caption)}</code></figcaption>${quoted}</figure>`;
}

function section({ name, handlesError, turns, steps, subRequests }: Outline, title: string): string {
  const rows = [...turns, ...steps];
  if (rows.length === 0 && subRequests.length === 0) return "";
  return `<section>
<h2>${handlesError ? "map:handle-errors for" : title} <code>${escaped(name)}</code></h2>
<ol>${rows.map(item).join("\n")}</ol>
${subRequests.map((inner) => section(inner, "Sub-request")).join("\n")}
</section>`;
}

function item({ stage, element, subject, details, place, ms, note, failed }: Row): string {
  const time = ms === undefined ? undefined : describeTime(ms);
  const facts = [time, note, place].filter(Boolean).join(" · ");
  return `<li class="row${failed ? " failed" : ""}">
  <span class="faint">${stage ?? ""}</span>
  <b>${element}</b>
  <span>${escaped(subject)}${details.map((detail) => `<small>${escaped(detail)}</small>`).join("")}</span>
  <span class="faint">${failed ? '<span class="bad">failed</span> · ' : ""}${escaped(facts)}</span>
</li>`;
}
