import type { ComponentTable } from "../../sitemap/components.js";
import { localeAction } from "./action.js";
import { localeMatcher } from "./matcher.js";
import { i18nTransformer } from "./transformer.js";

export const i18nComponents: ComponentTable = {
  transformer: [i18nTransformer],
  action: [localeAction],
  matcher: [localeMatcher],
};
