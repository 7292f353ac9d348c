import { describePlace, type ImagoError, type Location } from "../../base/errors.js";

export const SEVERITIES = ["error", "warning", "note"] as const;

/** An error fails requests with a status of 500. A warning is a 404, or probably not what was meant. */
export type Severity = (typeof SEVERITIES)[number];

/** Each is an error's code, or one that only a check gives. docs/check.md explains those. */
type Code =
  ImagoError["code"] | "IMAGO_HIDDEN_MATCH" | "IMAGO_EMPTY_VARIABLE" | "IMAGO_NOT_CHECKED" | "IMAGO_UNREAD_DTD";

export interface Finding {
  readonly severity: Severity;
  readonly code: Code;
  /** The cause and the remedy. */
  readonly message: string;
  readonly location?: Location;
}

export interface Recorded extends Finding {
  /** The matches whose requests meet it. */
  readonly affects: Set<string>;
}

export function findingOf(error: ImagoError, near?: Location): Finding {
  const { code, message, status } = error;
  const location = error.location?.line ? error.location : (error.trail[0]?.location ?? near ?? error.location);
  return { severity: status === 404 ? "warning" : "error", code, message, location };
}

/** What a check has found. A fault that many steps meet is listed once. */
export class Findings {
  /** The URIs of those that were read. */
  readonly sitemaps = new Set<string>();
  readonly stylesheets = new Set<string>();
  /** The URIs of the sitemaps that do not compile. */
  readonly faulty = new Set<string>();
  readonly #byKey = new Map<string, Recorded>();

  add(finding: Finding, affected?: string): void {
    const key = JSON.stringify([finding.location && describePlace(finding.location), finding.message]);
    const known = this.#byKey.get(key);
    const affects = known?.affects ?? new Set();
    if (affected !== undefined) affects.add(affected);
    if (!known || rank(finding) < rank(known)) this.#byKey.set(key, { ...finding, affects });
  }

  /** The gravest first, and then by place. */
  sorted(): Recorded[] {
    return [...this.#byKey.values()].sort(
      (one, other) =>
        rank(one) - rank(other) ||
        (one.location?.uri ?? "").localeCompare(other.location?.uri ?? "") ||
        (one.location?.line ?? 0) - (other.location?.line ?? 0),
    );
  }
}

function rank({ severity }: Finding): number {
  return SEVERITIES.indexOf(severity);
}
