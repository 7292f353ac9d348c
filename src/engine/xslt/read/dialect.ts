import { isNCName, type QName } from "../../xml/names.js";
import { PROCESSING_INSTRUCTION } from "../../xml/tree.js";
import { FN_NAMESPACE } from "../../xpath/context.js";
import { type Expr, type ExprOf, operandsOf } from "../../xpath/syntax/tree.js";
import { XS_NAMESPACE } from "../../xpath/values/atomic-types.js";

export const SAXON_NAMESPACE = "http://saxon.sf.net/";

/** The functions of XPath 1.0 and XSLT 1.0, by the most arguments that each takes. */
const FUNCTIONS_1: readonly (readonly [most: number, names: string])[] = [
  [0, "last position true false current"],
  [1, "count id local-name namespace-uri name string string-length normalize-space boolean not lang number sum"],
  [1, "floor ceiling round unparsed-entity-uri generate-id system-property element-available function-available"],
  [2, "starts-with contains substring-before substring-after document key"],
  [3, "substring translate format-number"],
  [Number.POSITIVE_INFINITY, "concat"],
];
const MOST_ARGUMENTS = new Map(FUNCTIONS_1.flatMap(([most, names]) => names.split(" ").map((name) => [name, most])));

/** The functions that came with XPath 3 or XSLT 3.0, beside those with a namespace of their own. */
const FUNCTIONS_3 = new Set(
  `accumulator-after accumulator-before analyze-string apply available-environment-variables
  available-system-properties collation-key contains-token copy-of current-merge-group current-merge-key
  current-output-uri default-language environment-variable filter fold-left fold-right for-each for-each-pair
  format-integer function-arity function-lookup function-name has-children head innermost json-doc json-to-xml
  load-xquery-module outermost parse-ietf-date parse-json parse-xml parse-xml-fragment path random-number-generator
  serialize snapshot sort stream-available tail transform unparsed-text-lines uri-collection xml-to-json`.split(/\s+/),
);

const PROBES = ["function-available", "element-available", "system-property"];

/** What XPath 3 writes in new ways. Once parsed, it looks like what 1.0 has. */
const LATER_SPELLING = /\|\||=>|Q\{|(?<![\w.:-])namespace-node\s*\(/;
const STRING_LITERAL = /"[^"]*"|'[^']*'/g;

export function isSpeltBeyondXalan(text: string): boolean {
  return LATER_SPELLING.test(text) && LATER_SPELLING.test(text.replace(STRING_LITERAL, ""));
}

/** What only Xalan's grammar lets pass, in words. */
export function looseSpellingIn(text: string): string | undefined {
  const spaced = /[!<>]\s+=/;
  if (spaced.test(text) && spaced.test(text.replace(STRING_LITERAL, ""))) return "a space before the = of an operator";
  const target = /processing-instruction\s*\(\s*(["'])(.*?)\1/.exec(text)?.[2].trim();
  return target === undefined || isNCName(target) ? undefined : "a name that no processing instruction can have";
}

/** Whether the expression uses syntax or functions that Xalan lacks. */
export function isBeyondXalan(expr: Expr): boolean {
  return !isOfXalan(expr) || operandsOf(expr).some(isBeyondXalan);
}

export function isFunctionOf3({ uri, local }: QName): boolean {
  return uri === FN_NAMESPACE ? FUNCTIONS_3.has(local) : uri.startsWith(`${FN_NAMESPACE}/`);
}

/** Whether the expression asks which processor runs it. */
export function probesProcessor(expr: Expr): boolean {
  if (expr.kind === "call" && expr.name.uri === FN_NAMESPACE && PROBES.includes(expr.name.local)) return true;
  return operandsOf(expr).some(probesProcessor);
}

function isOfXalan(expr: Expr): boolean {
  switch (expr.kind) {
    case "literal":
    case "variable":
    case "context":
    case "root":
    case "filter":
    case "union":
    case "or":
    case "and":
    case "general-comparison":
    case "unary":
      return true;
    case "step":
      return expr.test.element === undefined && !isLocalWildcard(expr);
    case "path":
      return expr.right.kind === "step" || expr.right.kind === "context";
    case "arithmetic":
      return expr.operator !== "idiv";
    case "call":
      return isXalanFunction(expr);
    default:
      return false;
  }
}

/** `*:name` */
function isLocalWildcard({ test }: ExprOf<"step">): boolean {
  return test.local !== undefined && test.uri === undefined && test.nodeKind !== PROCESSING_INSTRUCTION;
}

function isXalanFunction({ name, args }: ExprOf<"call">): boolean {
  if (name.uri === FN_NAMESPACE) return args.length <= (MOST_ARGUMENTS.get(name.local) ?? -1);
  return name.uri !== XS_NAMESPACE && name.uri !== SAXON_NAMESPACE;
}
