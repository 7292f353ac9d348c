import { createHash } from "node:crypto";
import type { Configuration } from "../config/configuration.js";
import { poolSizesOf } from "../config/pool-sizes.js";
import type { Location } from "../base/errors.js";
import type { Declaration } from "./plan.js";

export type Warn = (problem: string, location: Location) => void;

export function digest(data: unknown): string {
  return createHash("sha256").update(JSON.stringify(data)).digest("base64url").slice(0, 16);
}

export function declare(
  name: string,
  className: string,
  configuration: Configuration,
  location: Location,
  warn: Warn,
): Declaration {
  const pool = poolSizesOf(configuration, (problem) => warn(problem, location));
  return { name, className, configuration, pool, location, key: digest([configuration, location.uri]) };
}
