import { ImagoError } from "../base/errors.js";
import type { Step } from "../pipeline/plan.js";

/** The number in a step's parameter, or else in `otherwise`. Undefined if both are missing or empty. */
export function numberParameter(step: Step, name: string, otherwise?: string): number | undefined {
  const text = step.parameters[name]?.trim() || otherwise;
  if (!text) return undefined;
  if (Number.isFinite(Number(text))) return Number(text);
  throw badParameter(step, name, `must be a number, not "${text}".`);
}

/** A value that came from the request is the client's fault. */
export function badParameter(step: Step, name: string, complaint: string): ImagoError {
  const code = step.untrusted.includes(name) ? "IMAGO_BAD_REQUEST" : "IMAGO_COMPONENT";
  return new ImagoError(code, `the parameter "${name}" ${complaint}`, step.location);
}
