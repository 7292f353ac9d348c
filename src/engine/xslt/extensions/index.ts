import type { FunctionSet } from "../../xpath/functions/definition.js";
import { exsltCommon } from "./common.js";
import { exsltDates } from "./dates.js";
import { exsltMath } from "./math.js";
import { exsltSets } from "./sets.js";
import { exsltStrings } from "./strings.js";
import { vendorFunctions } from "./vendors.js";

/** The extension functions that need nothing of the compiler. */
export const extensionFunctions: FunctionSet[] = [
  exsltCommon,
  exsltStrings,
  exsltSets,
  exsltMath,
  exsltDates,
  ...vendorFunctions,
];
