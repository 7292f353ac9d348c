import { isUnavailable, messageOf } from "../../base/errors.js";
import type { Context } from "../../pipeline/context.js";
import type { Selector } from "../../pipeline/routing-component.js";
import { isUnknownScheme } from "../../sources/unsupported-schemes.js";

/** Takes the first map:when whose test, after `prefix`, names a source that exists. */
export const resourceExistsSelector: Selector = {
  name: "resource-exists",
  javaClasses: ["org.apache.cocoon.selection.ResourceExistsSelector"],
  testsSources: true,
  select({ parameters: { prefix = "" } }, context) {
    return (test) => resourceExists(prefix + test, context);
  },
};

/** A source that cannot be reached counts as missing. */
export async function resourceExists(src: string, context: Context): Promise<boolean> {
  try {
    return await context.open(src).exists();
  } catch (error) {
    if (!isUnavailable(error) && !isUnknownScheme(error, src)) throw error;
    context.log.warn(`"${src}" counts as missing: ${messageOf(error)}`);
    return false;
  }
}
