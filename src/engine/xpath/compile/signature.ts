import { STANDARD } from "../../dialect.js";
import { Namespaces } from "../../xml/namespaces.js";
import { CODEPOINT_COLLATION, type StaticContext } from "../context.js";
import { parseSequenceType } from "../syntax/parser.js";
import type { SequenceType } from "../syntax/tree.js";
import { XS_NAMESPACE, xs } from "../values/atomic-types.js";
import { atomic } from "./code.js";

export interface DeclaredType extends SequenceType {
  /** An xs:integer that is passed as a JavaScript number. */
  readonly isInt: boolean;
}

export interface Signature {
  readonly parameters: readonly DeclaredType[];
  readonly result: DeclaredType;
  readonly fewest: number;
  readonly most: number;
}

const STATICS: StaticContext = {
  namespaces: Namespaces.of([["xs", XS_NAMESPACE]]),
  defaultElementNamespace: "",
  baseUri: undefined,
  defaultCollation: CODEPOINT_COLLATION,
  dialect: STANDARD,
};

function parseType(text: string): DeclaredType {
  const own = /^(int|numeric)([?*+]?)$/.exec(text);
  const type = parseSequenceType(own ? `xs:integer${own[2]}` : text, STATICS);
  return { ...type, item: own?.[1] === "numeric" ? atomic(xs.numeric) : type.item, isInt: own?.[1] === "int" };
}

/** Reads the form that FunctionDefinition describes. */
export function parseSignature(signature: string, lastIsImplied: boolean): Signature {
  const end = signature.lastIndexOf(") as ");
  const list = signature.slice(signature.indexOf("(") + 1, end);
  const typesIn = (text: string): string[] => text.match(/[^\s,[\].]+/g) ?? [];
  const parameters = typesIn(list).map(parseType);
  const required = typesIn(list.split("[")[0]).length;
  return {
    parameters,
    result: parseType(signature.slice(end + ") as ".length)),
    fewest: lastIsImplied ? Math.min(required, parameters.length - 1) : required,
    most: list.includes("...") ? Number.POSITIVE_INFINITY : parameters.length,
  };
}
