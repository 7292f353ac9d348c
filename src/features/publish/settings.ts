import { childrenNamed, flag } from "../../config/configuration.js";
import { readXconf } from "../../config/xconf.js";
import { ImagoError } from "../../base/errors.js";

export interface PublicationSettings {
  /** Whether a publication may be compiled within its request. */
  readonly immediate: boolean;
  /** How many publications run at once in the server. 0 leaves them to `imago worker`. */
  readonly jobs: number;
  /** For how many seconds a silent worker keeps its job. */
  readonly lease: number;
}

export const DEFAULT_LEASE = 15;

/** Reads `<publications immediate="true" jobs="2" lease="15"/>` in the site's cocoon.xconf. */
export function publicationSettings(root: string): PublicationSettings {
  const { immediate, jobs, lease, ...others } = childrenNamed(readXconf(root), "publications")[0]?.attributes ?? {};
  const [unknown] = Object.keys(others);
  if (unknown) throw refusal(`has no attribute "${unknown}". It takes immediate, jobs and lease.`);
  return {
    immediate: yesOrNo("immediate", immediate ?? "false"),
    jobs: jobs === undefined ? 1 : wholeNumber("jobs", jobs, 0, 64),
    lease: lease === undefined ? DEFAULT_LEASE : wholeNumber("lease", lease, 1, 30),
  };
}

function yesOrNo(name: string, text: string): boolean {
  // Only a word that is understood gives the same answer whatever the default.
  if (flag(text, true) === flag(text, false)) return flag(text);
  throw refusal(`has ${name}="${text}". Write true or false.`);
}

function wholeNumber(name: string, text: string, least: number, most: number): number {
  const number = Number(text);
  if (/^\d+$/.test(text.trim()) && number >= least && number <= most) return number;
  throw refusal(`has ${name}="${text}". Write a whole number from ${least} to ${most}.`);
}

function refusal(problem: string): ImagoError {
  return new ImagoError("IMAGO_CONFIGURATION", `<publications> ${problem}`, { uri: "cocoon.xconf" });
}
