import { type Matcher, numbered } from "../../pipeline/routing-component.js";
import { compileJakartaRegexp } from "../../engine/text/jakarta-regexp.js";
import type { MatchBudget } from "../../engine/text/match-budget.js";
import { type Subject, subjects } from "./subjects.js";
import { compileWildcard } from "./wildcard-pattern.js";

type PatternSyntax = (
  pattern: string,
) => (text: string, budget: MatchBudget) => readonly (string | undefined)[] | undefined;

/** To Cocoon an empty regexp means an empty text, and not any text. */
export const compileRegexp: PatternSyntax = (pattern) => compileJakartaRegexp(pattern || "^$");

function matchersIn(syntax: PatternSyntax): (name: string, subject: Subject, ...classes: string[]) => Matcher {
  return (name, subject, ...classes) => ({
    name,
    javaClasses: classes.map((each) => `org.apache.cocoon.matching.${each}`),
    compile(pattern, configuration) {
      const match = syntax(pattern);
      return (context, parameters) => {
        const text = subject(context, parameters, configuration);
        const captures = text === undefined ? undefined : match(text, context.matchBudget);
        return captures && numbered(captures);
      };
    },
  });
}

const wildcard = matchersIn(compileWildcard);
const regexp = matchersIn(compileRegexp);

/** Each tests one text against its pattern, and gives the captures as {0}, {1} and so on. */
export const patternMatchers: readonly Matcher[] = [
  wildcard("wildcard", subjects.path, "WildcardURIMatcher"),
  wildcard("host", subjects.host, "WildcardHostMatcher"),
  wildcard("wildcard-header", subjects.header, "WildcardHeaderMatcher"),
  wildcard("wildcard-parameter", subjects.sitemapParameter, "WildcardParameterMatcher"),
  wildcard("wildcard-request-parameter", subjects.requestParameter, "WildcardRequestParameterMatcher"),
  wildcard("wildcard-request-attribute", subjects.requestAttribute, "WildcardRequestAttributeMatcher"),
  wildcard("wildcard-session-attribute", subjects.sessionAttribute, "WildcardSessionAttributeMatcher"),
  wildcard("wildcard-module", subjects.moduleValue, "modular.WildcardMatcher", "modular.CachingWildcardMatcher"),
  regexp("regexp", subjects.path, "RegexpURIMatcher"),
  regexp("regexp-host", subjects.host, "RegexpHostMatcher"),
  regexp("regexp-header", subjects.header, "RegexpHeaderMatcher"),
  regexp("regexp-parameter", subjects.sitemapParameter, "RegexpParameterMatcher"),
  regexp("regexp-request-parameter", subjects.requestParameter, "RegexpRequestParameterMatcher"),
  regexp("regexp-request-attribute", subjects.requestAttribute, "RegexpRequestAttributeMatcher"),
  regexp("regexp-session-attribute", subjects.sessionAttribute, "RegexpSessionAttributeMatcher"),
  regexp("regexp-module", subjects.moduleValue, "modular.CachingRegexpMatcher"),
];
