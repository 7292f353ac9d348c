import { setting } from "../../config/configuration.js";
import { defineTransformer } from "../../pipeline/component.js";
import { Catalogues, readCatalogueList } from "./catalogues.js";
import { parseLocale } from "../../engine/text/locale.js";

/** Translates text and attributes by catalogues, and writes dates and numbers for a locale. */
export const i18nTransformer = defineTransformer({
  name: "i18n",
  javaClasses: ["org.apache.cocoon.transformation.I18nTransformer"],
  create: (configuration) => ({
    list: readCatalogueList(configuration),
    untranslated: setting(configuration, "untranslated-text"),
  }),
  async transform(input, { parameters }, context, { list, untranslated }) {
    const { translate } = await import("./translation.js");
    const locale = parseLocale(parameters.locale);
    return translate(input, {
      locale,
      catalogues: new Catalogues(list, parameters["default-catalogue-id"] ?? list.defaultId, locale, context),
      untranslated: parameters["untranslated-text"] ?? untranslated,
      context,
    });
  },
});
