import type { Action } from "../../pipeline/routing-component.js";
import { adoptLocale, candidateLocales } from "./choice.js";

/** Gives the request's locale as variables. */
export const localeAction: Action = {
  name: "locale",
  javaClasses: ["org.apache.cocoon.acting.LocaleAction"],
  act({ declaration: { configuration }, parameters }, context) {
    const [locale] = candidateLocales(configuration, parameters, context);
    return locale ? adoptLocale(locale, configuration, context) : undefined;
  },
};
