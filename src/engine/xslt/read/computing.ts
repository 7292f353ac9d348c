import { YES_OR_NO } from "../output.js";
import { expressionIn, optional, typeIn } from "./attributes.js";
import { readContent, readWithParams } from "./bindings.js";
import type { InstructionReaders } from "./constructors.js";
import { choiceTemplateIn, templateIn } from "./value-template.js";

/** Dynamic evaluation, forks and maps (XSLT 3.0, sections 10.4, 16.1 and 21.3). */
export const COMPUTING: InstructionReaders = {
  evaluate: (element, readBody) => ({
    kind: "evaluate",
    ...element.placed,
    xpath: expressionIn(element, "xpath"),
    as: typeIn(element),
    baseUri: optional(templateIn, element, "base-uri"),
    schemaAware: choiceTemplateIn(element, "schema-aware", YES_OR_NO),
    contextItem: optional(expressionIn, element, "context-item"),
    namespaceContext: optional(expressionIn, element, "namespace-context"),
    withParams: optional(expressionIn, element, "with-params"),
    parameters: readWithParams(element.parts("with-param", "fallback"), readBody),
  }),

  // Without streaming, the prongs simply run in turn.
  fork(element, readBody) {
    const prongs = element.parts("sequence", "for-each-group", "fallback").filter(({ xslt }) => xslt !== "fallback");
    if (prongs.length > 1 && prongs.some(({ xslt }) => xslt === "for-each-group")) {
      element.fail("XTSE0010", `an xsl:for-each-group must stand alone in ${element.name.lexical}.`);
    }
    return { kind: "block", ...element.placed, body: readBody(element) };
  },

  map: (element, readBody) => ({ kind: "map", ...element.placed, body: readBody(element) }),

  "map-entry": (element, readBody) => ({
    kind: "map-entry",
    ...element.placed,
    key: expressionIn(element, "key"),
    ...readContent(element, readBody, "XTSE3280"),
  }),
};
