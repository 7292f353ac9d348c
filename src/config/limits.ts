import bytes from "bytes";
import { ImagoError, type Location } from "../base/errors.js";
import { DEFAULT_LIMITS, LIMITS, type Limit, type LimitName, type Limits, spelled } from "../base/limits.js";
import { didYouMean } from "../base/suggest.js";
import { type Configuration, childrenNamed } from "./configuration.js";

/** A number is in the limit's unit. A string is as `--limit` takes it, such as "64MB". */
export type LimitOptions = { readonly [Name in LimitName]?: number | string };

const XCONF: Location = { uri: "cocoon.xconf" };

/** The defaults, then `<limits>` in cocoon.xconf, then each of `given`: the last to name a limit sets it. */
export function limitsOf(xconf: Configuration | undefined, ...given: LimitOptions[]): Limits {
  const written = childrenNamed(xconf, "limits").map(({ attributes, children, text }) => {
    if (children.length === 0 && text === "") return readLimits(attributes, XCONF);
    const message = '<limits> takes attributes and no content. Write <limits document-size="64MB"/>.';
    throw new ImagoError("IMAGO_CONFIGURATION", message, XCONF);
  });
  return Object.assign({}, DEFAULT_LIMITS, ...written, ...given.map((each) => readLimits(each)));
}

export function readLimits(given: Readonly<Record<string, unknown>>, location?: Location): Partial<Limits> {
  const stated = Object.entries(given).filter(([, value]) => value !== undefined);
  return Object.fromEntries(stated.map(([name, value]) => [name, readLimit(name, String(value), location)]));
}

function readLimit(name: string, text: string, location?: Location): number {
  if (!isLimitName(name)) {
    const names = Object.keys(LIMITS);
    const suggestion = didYouMean(name, names) || ` The limits are ${names.join(", ")}.`;
    throw new ImagoError("IMAGO_CONFIGURATION", `no limit is named "${name}".${suggestion}`, location);
  }
  const { unit, range, default: usual }: Limit = LIMITS[name];
  const amount = amountOf(text.trim(), unit);
  if (amount !== undefined && amount >= range[0] && amount <= range[1]) return amount;
  const [least, most, example] = [...range, usual].map((each) => spelled(name, each));
  const kind = unit === "bytes" ? "a size" : `a number of ${unit}`;
  const message = `the ${name} limit cannot be "${text}". Give ${kind} from ${least} to ${most}, such as ${example}.`;
  throw new ImagoError("IMAGO_CONFIGURATION", message, location);
}

function isLimitName(name: string): name is LimitName {
  return Object.hasOwn(LIMITS, name);
}

function amountOf(text: string, unit: Limit["unit"]): number | undefined {
  if (unit === "bytes") return sizeOf(text);
  if (unit === "seconds") return /^\d*\.?\d+ *s?$/.test(text) ? Number.parseFloat(text) : undefined;
  return /^(?:\d+|\d{1,3}(?:,\d{3})+)$/.test(text) ? Number(text.replaceAll(",", "")) : undefined;
}

/** Reads a number of bytes, or a size such as 64MB. */
export function sizeOf(text: string): number | undefined {
  if (!/^\d+(?:\.\d+)? *[kmgt]?b?$/i.test(text)) return undefined;
  return bytes.parse(text.replace(/b?$/i, "b")) ?? undefined;
}
