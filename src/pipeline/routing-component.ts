import type { Configuration } from "../config/configuration.js";
import type { Context } from "./context.js";

// The components that routing calls. They run on the main thread for every request, so they must be quick.

export interface RouteContext extends Context {
  /** The decoded path within the current sitemap. */
  readonly path: string;
}

/** The variables that a match or an action gives: `{0}`, `{1}`, `{name}`. */
export type Variables = ReadonlyMap<string, string>;

export type Parameters = Readonly<Record<string, string | undefined>>;

export type MatchTest = (context: RouteContext, parameters: Parameters) => Variables | undefined;

export interface Matcher {
  readonly name: string;
  readonly javaClasses: readonly string[];
  /** Called once for a pattern without variables, and otherwise on each request. */
  compile(pattern: string, configuration: Configuration): MatchTest;
}

/** Gives the values of `{name:attribute}`. */
export interface InputModule {
  readonly name: string;
  value(attribute: string, context: RouteContext): string | undefined;
}

export function numbered(captures: readonly (string | undefined)[]): Variables {
  const variables = new Map<string, string>();
  for (let number = 0; number < captures.length; number++) variables.set(String(number), captures[number] ?? "");
  return variables;
}
