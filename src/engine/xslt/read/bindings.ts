import { declaredName, expressionIn, flagIn, optional, typeIn } from "./attributes.js";
import type { Child, StyleElement } from "./element.js";
import type { Binding, Body, Content, Parameter, WithParam } from "./instructions.js";

/** Reads a sequence constructor. It is passed down so that the readers need not import each other in a circle. */
export type ReadBody = (element: StyleElement, content?: readonly Child[]) => Body;

/** A select or content. To have both is the error `code`. */
export function readContent(element: StyleElement, readBody: ReadBody, code: string): Content {
  if (element.has("select") && element.content.length > 0) {
    element.fail(code, `${element.name.lexical} cannot have both a select attribute and content.`);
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
  if (body.length > 0) element.fail(code, `${element.name.lexical} cannot have both a select attribute and content.`);
  return [{ kind: "sequence", ...element.placed, select: expressionIn(element, "select") }];
}

export function readBinding(element: StyleElement, readBody: ReadBody): Binding {
  if (flagIn(element, "static") && !element.reading.staticValues.has(element)) {
    element.fail("XTSE0090", `only a global ${element.name.lexical} can be static.`);
  }
  const { select, body } = readContent(element, readBody, "XTSE0620");
  const { location, statics } = element;
  return { location, statics, name: declaredName(element), as: typeIn(element), select, body };
}

export function readParameter(element: StyleElement, readBody: ReadBody): Parameter {
  const required = flagIn(element, "required");
  if (required && hasDefault(element)) element.fail("XTSE0010", "a required parameter cannot have a default value.");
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

/** Xalan takes the last of those that share a name. */
function distinct<Read extends Binding>(
  elements: readonly StyleElement[],
  code: string,
  read: (element: StyleElement) => Read,
): Read[] {
  const byName = new Map<number, Read>();
  for (const element of elements) {
    const binding = read(element);
    const { fingerprint, lexical } = binding.name;
    if (byName.delete(fingerprint)) element.failStrictly(code, `two parameters are named "${lexical}".`);
    byName.set(fingerprint, binding);
  }
  return [...byName.values()];
}
