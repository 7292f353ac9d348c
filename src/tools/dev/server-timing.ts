import { flattened, type Outline } from "../explain/outline.js";

/** Clients refuse a response whose headers pass some 16 KB. */
const MOST_STEPS = 50;
const LONGEST_DESCRIPTION = 120;

/** The Server-Timing header: each step that ran, those of sub-requests too, and the whole request. */
export function serverTimingOf(outlines: readonly Outline[], cacheStatus: string, totalMs: number): string {
  const metrics = flattened(outlines).flatMap((outline, index) =>
    outline.steps.flatMap(({ stage, element, subject, ms }) => {
      if (ms === undefined) return [];
      const name = `${index > 0 ? `sub${index}-` : ""}${stage ? `stage${stage}` : element}`;
      const owner = outlines.includes(outline) ? "" : `${outline.name}: `;
      return [`${name};dur=${ms.toFixed(1)};desc=${quoted(`${owner}${element} ${subject}`.trim())}`];
    }),
  );
  const cache = `cache;desc=${quoted(cacheStatus.replace(/^imago; (?:fwd=)?/, "").replace("; detail=", " "))}`;
  return [...metrics.slice(0, MOST_STEPS), cache, `total;dur=${totalMs.toFixed(1)}`].join(", ");
}

/** A quoted-string (RFC 9110, section 5.6.4). What it cannot hold as it is, is percent-encoded. */
function quoted(text: string): string {
  const plain = text.replace(/[^ -~]+|["\\]/g, (run) => Buffer.from(run).toString("hex").replace(/../g, "%$&"));
  return `"${plain.slice(0, LONGEST_DESCRIPTION)}"`;
}
