import type { Matcher } from "../../pipeline/routing-component.js";
import { type Lookup, lookups } from "./subjects.js";

function presence(name: string, lookup: Lookup, javaClass: string): Matcher {
  return {
    name,
    javaClasses: [`org.apache.cocoon.matching.${javaClass}`],
    compile: (pattern) => (context, parameters) => {
      const value = lookup(pattern, context, parameters);
      return value === undefined ? undefined : new Map([["1", value]]);
    },
  };
}

/** Each takes a name for its pattern, matches if there is a value of that name, and gives the value as {1}. */
export const presenceMatchers: readonly Matcher[] = [
  presence("request-parameter", lookups.requestParameter, "RequestParameterMatcher"),
  presence("header", lookups.header, "HeaderMatcher"),
  presence("cookie", lookups.cookie, "CookieMatcher"),
  presence("parameter", lookups.sitemapParameter, "ParameterMatcher"),
  presence("request-attribute", lookups.requestAttribute, "RequestAttributeMatcher"),
  presence("session-attribute", lookups.sessionAttribute, "SessionAttributeMatcher"),
];
