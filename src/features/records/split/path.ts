import { ImagoError } from "../../../base/errors.js";
import { isNCName, type QName } from "../../../engine/xml/names.js";

/** A step of a path, which leads to the next. */
interface Step {
  readonly isAtAnyDepth: boolean;
  /** "*" stands for any. */
  readonly prefix: string;
  readonly local: string;
  readonly next: Step | undefined;
}

/** The steps that the children of an element may take. */
export type Steps = readonly Step[];

/** The steps that the top element may take. */
export function parseRecordPath(path: string): Steps {
  return path.split("|").map((alternative) => {
    const written = alternative.trim();
    // As in an XSLT pattern, a path that does not start at the top starts anywhere.
    const parts = (written.startsWith("/") ? written : `//${written}`).split(/(\/\/?)/);
    let step = stepOf(parts.splice(-2), undefined, path);
    while (parts.length > 1) step = stepOf(parts.splice(-2), step, path);
    return step;
  });
}

function stepOf([slashes, name]: string[], next: Step | undefined, path: string): Step {
  const [local, prefix = "*", ...others] = name.split(":").reverse();
  if (others.length > 0 || ![prefix, local].every((part) => part === "*" || isNCName(part))) {
    const message = `"${path}" is not a path of records. Use names and * between / and //, as in /RDF/* or //item, with no conditions.`;
    throw new ImagoError("IMAGO_RECORDS", message);
  }
  return { isAtAnyDepth: slashes === "//", prefix, local, next };
}

function fits({ prefix, local }: Step, name: QName): boolean {
  return (local === "*" || local === name.local) && (prefix === "*" || prefix === name.prefix);
}

export function isRecord(steps: Steps, name: QName): boolean {
  return steps.some((step) => !step.next && fits(step, name));
}

/** The steps inside an element that is no record. */
export function stepsWithin(steps: Steps, name: QName): Steps {
  const within = new Set<Step>();
  for (const step of steps) {
    if (step.isAtAnyDepth) within.add(step);
    if (step.next && fits(step, name)) within.add(step.next);
  }
  return [...within];
}
