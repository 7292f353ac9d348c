import { flag } from "../../config/configuration.js";
import type { Step } from "../../pipeline/plan.js";
import type { Size } from "../picture-limit.js";
import { badParameter } from "../step-parameters.js";

/** No side is enlarged past this: a URL often spells the size. */
const LONGEST_ENLARGED = 4096;
const SIDES = ["width", "height"] as const;

/** 0 for a side that is not given. */
function amountOf(step: Step, side: keyof Size): number {
  const text = step.parameters[side]?.trim() || "0";
  if (/^-?\d{1,9}%?$/.test(text)) return Math.max(0, Number.parseInt(text, 10));
  throw badParameter(step, side, `must be a whole number of pixels or a percentage, not "${text}".`);
}

export function asksForSize(step: Step): boolean {
  return SIDES.some((side) => amountOf(step, side) > 0);
}

/** The size that the image reader's parameters give to a picture. */
export function scaledSize(step: Step, original: Size): Size {
  // As in Cocoon, one percent sign counts for both sides.
  const isPercentage = SIDES.some((side) => step.parameters[side]?.includes("%"));
  const [across, down] = SIDES.map((side) => {
    const amount = amountOf(step, side);
    const pixels = isPercentage && amount > 0 ? Math.max(1, Math.floor((original[side] * amount) / 100)) : amount;
    return pixels / original[side];
  });
  const factors = { width: across || down || 1, height: down || across || 1 };
  const mostAllowed = Math.min(
    flag(step.parameters["fit-uniform"]) ? Math.min(factors.width, factors.height) : Number.POSITIVE_INFINITY,
    flag(step.parameters["allow-enlarging"], true) ? Number.POSITIVE_INFINITY : 1,
  );
  const [width, height] = SIDES.map((side) => {
    // Java rounds to single precision, and then down.
    const pixels = Math.max(1, Math.floor(Math.fround(original[side] * Math.min(factors[side], mostAllowed))));
    if (pixels <= Math.max(LONGEST_ENLARGED, original[side])) return pixels;
    const cause = amountOf(step, side) > 0 ? side : SIDES[1 - SIDES.indexOf(side)];
    throw badParameter(step, cause, `would enlarge the ${side} to ${pixels} pixels. The most is ${LONGEST_ENLARGED}.`);
  });
  return { width, height };
}
