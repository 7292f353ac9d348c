import { ImagoError } from "../../base/errors.js";
import type { Step } from "../../pipeline/plan.js";

/** A step's numeric parameter. An empty one, as from an absent request parameter, has its default. */
export function wholeNumber(step: Step, name: string, otherwise: number): number {
  const text = step.parameters[name]?.trim();
  if (!text) return otherwise;
  if (/^-?\d{1,15}$/.test(text)) return Number(text);
  const code = step.untrusted.includes(name) ? "IMAGO_BAD_REQUEST" : "IMAGO_COMPONENT";
  throw new ImagoError(code, `the parameter ${name} must be a whole number, not "${text}".`, step.location);
}
