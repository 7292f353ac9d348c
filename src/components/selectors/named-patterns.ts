import { type Configuration, childrenNamed } from "../../config/configuration.js";
import type { Selector } from "../../pipeline/routing-component.js";
import type { MatchBudget } from "../../engine/text/match-budget.js";
import { compileRegexp } from "../matchers/patterns.js";
import { type Subject, subjects } from "../matchers/subjects.js";

interface Patterns {
  /** The elements of the declaration that each hold a named pattern. */
  readonly element: string;
  fits(text: string, pattern: Configuration, budget: MatchBudget): boolean;
}

const BROWSERS: Patterns = {
  element: "browser",
  fits: (text, { attributes: { useragent } }) => useragent !== undefined && text.includes(useragent),
};

const HOSTS: Patterns = {
  element: "host",
  fits: (text, { attributes: { value } }) => value !== undefined && text.toLowerCase().includes(value.toLowerCase()),
};

const REGEXPS: Patterns = {
  element: "pattern",
  fits: (text, pattern, budget) => compileRegexp(pattern.text)(text, budget) !== undefined,
};

function namedPatterns(name: string, javaClass: string, patterns: Patterns, subject: Subject): Selector {
  return {
    name,
    javaClasses: [`org.apache.cocoon.selection.${javaClass}`],
    select({ parameters, declaration: { configuration } }, context) {
      const text = subject(context, parameters, configuration);
      if (text === undefined) return () => false;
      const declared = childrenNamed(configuration, patterns.element);
      return (test) =>
        declared.some(
          (pattern) => pattern.attributes.name === test && patterns.fits(text, pattern, context.matchBudget),
        );
    },
  };
}

/** The test of each map:when names patterns in the selector's declaration. */
export const namedPatternSelectors: readonly Selector[] = [
  namedPatterns("browser", "BrowserSelector", BROWSERS, ({ request }) => request.header("user-agent")),
  namedPatterns("host", "HostSelector", HOSTS, subjects.host),
  namedPatterns("regexp-header", "RegexpHeaderSelector", REGEXPS, subjects.header),
  namedPatterns("regexp-request-parameter", "RegexpRequestParameterSelector", REGEXPS, subjects.requestParameter),
];
