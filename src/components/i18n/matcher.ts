import { flag, setting } from "../../config/configuration.js";
import type { Matcher, Parameters, RouteContext } from "../../pipeline/routing-component.js";
import { adoptLocale, candidateLocales } from "./choice.js";
import { Locale, widerLocales } from "../../engine/text/locale.js";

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
        for (const { spellings } of widerLocales(locale)) {
          const hasChoice = negotiates || spellings.length > 1;
          const found = hasChoice ? await firstWithSource(spellings, pattern, context) : undefined;
          if (negotiates && found === undefined) continue;
          const matched = found ?? spellings[0];
          const source = sourceFor(pattern, matched);
          return adoptLocale(locale, configuration, context).set("source", source).set("matched-locale", matched);
        }
      }
      return undefined;
    };
  },
};

async function firstWithSource(names: string[], pattern: string, context: RouteContext): Promise<string | undefined> {
  for (const name of names) if (await context.open(sourceFor(pattern, name)).exists()) return name;
  return undefined;
}

/** The blank locale takes a doubled separator with it: `page.*.xml` gives `page.xml`. */
function sourceFor(pattern: string, locale: string): string {
  return (locale ? pattern : pattern.replace(/(.)\*\1/, "$1")).replaceAll("*", locale);
}
