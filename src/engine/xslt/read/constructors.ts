import { splitName } from "../../xpath/names.js";
import { attributeSetsIn, checkValidation, expressionIn, flagIn, optional, parseExpression } from "./attributes.js";
import { type ReadBody, readContent } from "./bindings.js";
import type { StyleElement } from "./element.js";
import type { Body, Content, Instruction, InstructionOf, ValueTemplate } from "./instructions.js";
import { trim } from "./place.js";
import { fixedValue, readText, templateIn } from "./value-template.js";

export type InstructionReaders = Record<string, (element: StyleElement, readBody: ReadBody) => Instruction>;

/** The instructions that make nodes (section 11). */
export const CONSTRUCTORS: InstructionReaders = {
  text(element) {
    for (const child of element.content) if (typeof child !== "string") child.misplaced();
    const [first] = element.content;
    const text = typeof first === "string" ? first : "";
    return readText(element, text, flagIn(element, "disable-output-escaping"));
  },

  "value-of"(element, readBody) {
    if (!element.has("select")) element.reading.needsSaxon();
    return {
      kind: "value-of",
      ...element.placed,
      ...simpleContent(element, readBody, "XTSE0870"),
      raw: flagIn(element, "disable-output-escaping"),
      firstOnly: element.statics.dialect.compatible && element.has("select") && !element.has("separator"),
    };
  },

  element: (element, readBody) => ({
    kind: "element",
    ...element.placed,
    ...computedName(element),
    ...elementContent(element, readBody),
  }),

  attribute(element, readBody) {
    checkValidation(element);
    const content = simpleContent(element, readBody, "XTSE0840");
    return { kind: "attribute", ...element.placed, ...computedName(element), ...content };
  },

  comment: (element, readBody) => ({
    kind: "comment",
    ...element.placed,
    ...readContent(element, readBody, "XTSE0940"),
  }),

  "processing-instruction": (element, readBody) => ({
    kind: "processing-instruction",
    ...element.placed,
    name: templateIn(element, "name"),
    ...readContent(element, readBody, "XTSE0880"),
  }),

  namespace(element, readBody) {
    const select = optional(expressionIn, element, "select");
    const body = readBody(element);
    if (select ? body.length > 0 : element.content.length === 0) {
      element.fail("XTSE0910", `${element.name.lexical} needs either a select attribute or content.`);
    }
    return { kind: "namespace", ...element.placed, name: templateIn(element, "name"), select, body };
  },

  document(element, readBody) {
    checkValidation(element);
    return { kind: "document", ...element.placed, body: readBody(element) };
  },

  copy(element, readBody) {
    const copy: Instruction = {
      kind: "copy",
      ...element.placed,
      ...elementContent(element, readBody),
      copyNamespaces: flagIn(element, "copy-namespaces", true),
    };
    return element.has("select") ? withSelectedItem(element, copy) : copy;
  },

  "copy-of"(element) {
    checkValidation(element);
    const copyNamespaces = flagIn(element, "copy-namespaces", true);
    return {
      kind: "copy-of",
      ...element.placed,
      select: expressionIn(element, "select"),
      copyNamespaces,
      copyAccumulators: flagIn(element, "copy-accumulators"),
    };
  },

  sequence(element, readBody) {
    const select = optional(expressionIn, element, "select");
    const body = readBody(element);
    if (!select) return { kind: "block", ...element.placed, body };
    if (body.length > 0) element.mistake("XTSE3185", `${element.name.lexical} cannot have both a select and content.`);
    return { kind: "sequence", ...element.placed, select };
  },
};

/** The select of an xsl:copy acts as an xsl:for-each that may have only one item. */
function withSelectedItem(element: StyleElement, copy: Instruction): Instruction {
  const { placed, location } = element;
  const message = `the select of ${element.name.lexical} gives more than one item.`;
  const refusal: Instruction = { kind: "error", ...placed, code: "XTTE3180", message };
  const branches = [{ location, test: parseExpression(element, "last() > 1"), body: [refusal] }];
  const body: Body = [{ kind: "choose", ...placed, branches, otherwise: [copy] }];
  return { kind: "for-each", ...placed, select: expressionIn(element, "select"), sorts: [], body };
}

function computedName(element: StyleElement): Pick<InstructionOf<"element">, "name" | "namespace"> {
  return { name: nameTemplate(element), namespace: optional(templateIn, element, "namespace") };
}

/** Old Saxon puts a name of its own in the place of a fixed one that cannot be. */
function nameTemplate(element: StyleElement): ValueTemplate {
  const template = templateIn(element, "name");
  const { xslt, reading } = element;
  const fixed = reading.mistakes.looksEarly ? fixedValue(template) : undefined;
  if (fixed === undefined) return template;
  const isDeclaration = xslt === "attribute" && /^xmlns(:|$)/.test(trim(fixed)) && !element.has("namespace");
  if (splitName(trim(fixed)) && !isDeclaration) return template;
  const code = xslt === "element" ? "XTDE0820" : isDeclaration ? "XTDE0855" : "XTDE0850";
  element.mistake(code, `"${fixed}" cannot be the name of an ${xslt}.`);
  return [`saxon-error-${xslt}`];
}

function elementContent(
  element: StyleElement,
  readBody: ReadBody,
): Pick<InstructionOf<"element">, "attributeSets" | "inheritNamespaces" | "body"> {
  checkValidation(element);
  return {
    attributeSets: attributeSetsIn(element),
    inheritNamespaces: flagIn(element, "inherit-namespaces", true),
    body: readBody(element),
  };
}

function simpleContent(
  element: StyleElement,
  readBody: ReadBody,
  code: string,
): Content & { separator: ValueTemplate } {
  const { select, body } = readContent(element, readBody, code);
  return { select, body, separator: optional(templateIn, element, "separator") ?? (select ? [" "] : []) };
}
