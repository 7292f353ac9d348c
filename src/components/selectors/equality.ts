import type { Selector } from "../../pipeline/routing-component.js";
import { type Subject, subjects } from "../matchers/subjects.js";

function equality(name: string, javaClass: string, subject: Subject): Selector {
  return {
    name,
    javaClasses: [`org.apache.cocoon.selection.${javaClass}`],
    select({ parameters, declaration }, context) {
      const value = subject(context, parameters, declaration.configuration);
      return (test) => test === value;
    },
  };
}

/** Each takes the first map:when whose test is the whole of one value. */
export const equalitySelectors: readonly Selector[] = [
  equality("parameter", "ParameterSelector", (_context, parameters) => parameters["parameter-selector-test"]),
  equality("simple", "SimpleSelector", (_context, parameters) => parameters.value ?? ""),
  equality("request-method", "RequestMethodSelector", ({ request }) => request.method()),
  equality("request-parameter", "RequestParameterSelector", subjects.requestParameter),
  equality("request-attribute", "RequestAttributeSelector", subjects.requestAttribute),
  equality("session-attribute", "SessionAttributeSelector", subjects.sessionAttribute),
  equality("header", "HeaderSelector", subjects.header),
  equality("cookie", "CookieSelector", subjects.cookie),
];
