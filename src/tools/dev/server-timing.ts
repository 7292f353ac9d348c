import { type Fault, flattened, type Outline } from "../explain/outline.js";

/** Clients refuse a response whose headers pass some 16 KB. */
const MOST_STEPS = 50;
const MOST_MISTAKES = 10;
const LONGEST_DESCRIPTION = 120;

/** The Server-Timing header: each step that ran, those of sub-requests too, the mistakes, and the whole request. */
export function serverTimingOf(
  outlines: readonly Outline[],
  mistakes: readonly Fault[],
  cacheStatus: string,
  totalMs: number,
): string {
  const metrics = flattened(outlines).flatMap((outline, index) =>
    outline.steps.flatMap(({ stage, element, subject, ms }) => {
      if (ms === undefined) return [];
      const name = `${index > 0 ? `sub${index}-` : ""}${stage ? `stage${stage}` : element}`;
      const owner = outlines.includes(outline) ? "" : `${outline.name}: `;
      return [`${name};dur=${ms.toFixed(1)};desc=${quoted(`${owner}${element} ${subject}`.trim())}`];
    }),
  );
  const cache = `cache;desc=${quoted(cacheStatus.replace(/^imago; (?:fwd=)?/, "").replace("; detail=", " "))}`;
  const faults = mistakes
    .slice(0, MOST_MISTAKES)
    .map(({ place, message }) => `mistake;desc=${quoted(`${place} ${message}`)}`);
  return [...metrics.slice(0, MOST_STEPS), ...faults, cache, `total;dur=${totalMs.toFixed(1)}`].join(", ");
}

/** A quoted-string (RFC 9110, section 5.6.4). What it cannot hold as it is, is percent-encoded. */
function quoted(text: string): string {
  const plain = text.replace(/[^ -~]+|["\\]/g, (run) => Buffer.from(run).toString("hex").replace(/../g, "%$&"));
  return `"${plain.slice(0, LONGEST_DESCRIPTION)}"`;
}
