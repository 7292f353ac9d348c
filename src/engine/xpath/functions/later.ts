import type { QName } from "../../xml/names.js";
import { FN_NAMESPACE } from "../context.js";
import { XS_NAMESPACE } from "../values/atomic-types.js";

// Each function is written as its name, then the numbers of arguments that XSLT 2.0 does not allow it.

const FUNCTIONS_AND_OPERATORS_3 = `
  analyze-string/2/3 apply/2 collation-key/1/2 contains-token/2/3 data/0
  default-language/0 document-uri/0 filter/2 fold-left/3 fold-right/3 for-each/2
  for-each-pair/3 format-integer/2/3 function-arity/1 function-lookup/2 function-name/1 has-children/0/1 head/1
  innermost/1 load-xquery-module/1/2 nilled/0 node-name/0 outermost/1 parse-ietf-date/1
  parse-xml/1 parse-xml-fragment/1 path/0/1 random-number-generator/0/1 round/2
  sort/1/2/3 string-join/1 tail/1 tokenize/1 trace/1 transform/1 uri-collection/0/1
 `;

const XSLT_3 = `
  accumulator-after/1 accumulator-before/1 available-system-properties/0 copy-of/0/1 current-merge-group/0/1
  current-merge-key/0 current-output-uri/0 snapshot/0/1 stream-available/1 unparsed-entity-public-id/2
  unparsed-entity-uri/2`;

const CONSTRUCTORS = "dateTimeStamp/1 ENTITIES/1 error/1 IDREFS/1 NMTOKENS/1 numeric/1";

/** Every function in these is later. */
const LATER_NAMESPACES = ["map", "array"].map((name) => `${FN_NAMESPACE}/${name}`);

function readArities(list: string): ReadonlyMap<string, readonly number[]> {
  const entries = list.trim().split(/\s+/);
  return new Map(entries.map((entry) => entry.split("/")).map(([name, ...arities]) => [name, arities.map(Number)]));
}

const ARITIES = new Map([
  [FN_NAMESPACE, readArities(FUNCTIONS_AND_OPERATORS_3 + XSLT_3)],
  [XS_NAMESPACE, readArities(CONSTRUCTORS)],
]);

/** Whether the function exists only from F&O 3.0 or XSLT 3.0 on. Without `arity`, with any number of arguments. */
export function isLaterFunction(name: QName, arity?: number): boolean {
  if (LATER_NAMESPACES.includes(name.uri)) return true;
  const arities = ARITIES.get(name.uri)?.get(name.local);
  return arities !== undefined && (arity === undefined || arities.includes(arity));
}
