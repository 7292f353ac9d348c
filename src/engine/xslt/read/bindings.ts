import type { SequenceType } from "../../xpath/syntax/tree.js";
import { declaredName, expressionIn, flagIn, optional, typeIn } from "./attributes.js";
import type { Child, StyleElement } from "./element.js";
import type { Binding, Body, Content, Expression, Parameter, WithParam } from "./instructions.js";

/** Reads a sequence constructor. It is passed down so that the readers need not import each other in a circle. */
export type ReadBody = (element: StyleElement, content?: readonly Child[]) => Body;

/** A select or content. To have both is the error `code`. */
export function readContent(element: StyleElement, readBody: ReadBody, code: string): Content {
  if (element.has("select") && element.content.length > 0) {
    element.mistake(code, `${element.name.lexical} cannot have both a select attribute and content.`);
    return { select: expressionIn(element, "select"), body: [] };
  }
  return { select: optional(expressionIn, element, "select"), body: readBody(element) };
}

/** The same as a body alone, in which a select is an xsl:sequence. An xsl:fallback may stand beside a select. */
export function readBodyOrSelect(
  element: StyleElement,
  readBody: ReadBody,
  code: string,
  content = element.content,
): Body {
  const body = readBody(element, content);
  if (!element.has("select")) return body;
  if (body.length > 0)
    element.mistake(code, `${element.name.lexical} cannot have both a select attribute and content.`);
  return [{ kind: "sequence", ...element.placed, select: expressionIn(element, "select") }];
}

export function readBinding(element: StyleElement, readBody: ReadBody): Binding {
  if (flagIn(element, "static") && !element.reading.staticValues.has(element)) {
    element.mistake("XTSE0090", `only a global ${element.name.lexical} can be static.`);
  }
  const { select, body } = readContent(element, readBody, "XTSE0620");
  const { location, statics } = element;
  return { location, statics, name: declaredName(element), as: typeFor(element, select), select, body };
}

/** Old Saxon drops a type that allows one item, where it sees that the value has several. */
function typeFor(element: StyleElement, select: Expression | undefined): SequenceType | undefined {
  const type = typeIn(element);
  const items = select?.expr.kind === "sequence" ? select.expr.items : [];
  const isSingle = type?.occurs === "one" || type?.occurs === "optional";
  if (!isSingle || items.length < 2 || items.some(({ kind }) => kind !== "literal")) return type;
  if (element.xslt !== "variable" || element.scope.version >= 3) return type;
  element.mistake("XTTE0570", `$${element.attribute("name")} has ${items.length} items, but its type allows only one.`);
  return undefined;
}

export function readParameter(element: StyleElement, readBody: ReadBody): Parameter {
  const required = flagIn(element, "required");
  if (required && hasDefault(element)) element.mistake("XTSE0010", "a required parameter cannot have a default value.");
  return { required, tunnel: flagIn(element, "tunnel"), ...readBinding(element, readBody) };
}

export function hasDefault(parameter: StyleElement): boolean {
  return parameter.has("select") || parameter.content.length > 0;
}

export function readParameters(elements: readonly StyleElement[], readBody: ReadBody): Parameter[] {
  return distinct(elements, "XTSE0580", (element) => readParameter(element, readBody));
}

/** Reads those of `parts` that are xsl:with-param. */
export function readWithParams(parts: readonly StyleElement[], readBody: ReadBody): WithParam[] {
  const elements = parts.filter((part) => part.xslt === "with-param");
  return distinct(elements, "XTSE0670", (each) => ({ tunnel: flagIn(each, "tunnel"), ...readBinding(each, readBody) }));
}

/** Xalan and old Saxon take the last of those that share a name. */
function distinct<Read extends Binding>(
  elements: readonly StyleElement[],
  code: string,
  read: (element: StyleElement) => Read,
): Read[] {
  const byName = new Map<number, Read>();
  for (const element of elements) {
    const binding = read(element);
    const { fingerprint, lexical } = binding.name;
    if (byName.delete(fingerprint)) element.slip(code, `two parameters are named "${lexical}".`);
    byName.set(fingerprint, binding);
  }
  return [...byName.values()];
}
