import { STANDARD } from "../../dialect.js";
import { Namespaces } from "../../xml/namespaces.js";
import { CODEPOINT_COLLATION, type StaticContext } from "../context.js";
import { parseSequenceType } from "../syntax/parser.js";
import type { SequenceType } from "../syntax/tree.js";
import { atomic } from "../typed/types.js";
import { XS_NAMESPACE, xs } from "../values/atomic-types.js";

export interface DeclaredType extends SequenceType {
  /** An xs:integer that is passed as a JavaScript number. */
  readonly isInt?: true;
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
  if (own?.[1] === "int") return { ...type, isInt: true };
  return own ? { ...type, item: atomic(xs.numeric) } : type;
}

/** Reads the form that FunctionDefinition describes. */
export function parseSignature(signature: string, lastIsImplied: boolean): Signature {
  const start = signature.indexOf("(") + 1;
  const pieces = [""];
  let required: number | undefined;
  let at = start;
  // A function's type has commas and parentheses of its own.
  for (let depth = 0; depth > 0 || signature[at] !== ")"; at++) {
    const character = signature[at];
    depth += Number(character === "(") - Number(character === ")");
    if (character === "[") required ??= typesIn(pieces).length;
    else if (character === "," && depth === 0) pieces.push("");
    else if (character !== "]" && character !== ".") pieces[pieces.length - 1] += character;
  }
  const parameters = typesIn(pieces).map(parseType);
  return {
    parameters,
    result: parseType(signature.slice(at + ") as ".length)),
    fewest: Math.min(required ?? parameters.length, parameters.length - Number(lastIsImplied)),
    most: signature.slice(start, at).includes("...") ? Number.POSITIVE_INFINITY : parameters.length,
  };
}

function typesIn(pieces: readonly string[]): string[] {
  return pieces.map((piece) => piece.trim()).filter((piece) => piece !== "");
}

export function takes({ fewest, most }: Signature, arity: number | undefined): boolean {
  return arity === undefined || (arity >= fewest && arity <= most);
}

/** The types of so many arguments. */
export function parametersFor({ parameters }: Signature, arity: number): DeclaredType[] {
  return Array.from({ length: arity }, (_, index) => parameters[Math.min(index, parameters.length - 1)]);
}
