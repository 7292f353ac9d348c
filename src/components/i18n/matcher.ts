import { flag, setting } from "../../config/configuration.js";
import type { Matcher, Parameters, RouteContext } from "../../pipeline/routing-component.js";
import { adoptLocale, candidateLocales } from "./choice.js";
import { Locale, widerLocales } from "./locale.js";

/** Puts a locale for the `*` of its pattern: the request's best or, with `negotiate`, the best that names a source. */
export const localeMatcher: Matcher = {
  name: "locale",
  javaClasses: ["org.apache.cocoon.matching.LocaleMatcher"],
  compile(pattern, configuration) {
    const negotiates = flag(setting(configuration, "negotiate"));

    function* candidates(context: RouteContext, parameters: Parameters): Generator<Locale> {
      yield* candidateLocales(configuration, parameters, context);
      if (flag(setting(configuration, "use-blank-locale"), true)) yield new Locale("");
    }

    return async (context, parameters) => {
      for (const locale of candidates(context, parameters)) {
        for (const matched of widerLocales(locale).map(String)) {
          const source = sourceFor(pattern, matched);
          if (negotiates && !(await context.open(source).exists())) continue;
          return adoptLocale(locale, configuration, context).set("source", source).set("matched-locale", matched);
        }
      }
      return undefined;
    };
  },
};

/** The blank locale takes a doubled separator with it: `page.*.xml` gives `page.xml`. */
function sourceFor(pattern: string, locale: string): string {
  return (locale ? pattern : pattern.replace(/(.)\*\1/, "$1")).replaceAll("*", locale);
}
