import { NO_NAME, type QName } from "../../xml/names.js";
import { expressionIn, nameIn, optional, referenceTo, textIn, unreserved } from "./attributes.js";
import { type ReadBody, readBinding, readWithParams } from "./bindings.js";
import type { InstructionReaders } from "./constructors.js";
import { probesProcessor } from "./dialect.js";
import type { StyleElement } from "./element.js";
import type { Body, Branch, InstructionOf } from "./instructions.js";
import { trim } from "./place.js";
import { readSorts } from "./sorting.js";
import { templateIn } from "./value-template.js";

/** The instructions that bind, choose and call. */
export const CONTROL: InstructionReaders = {
  variable: (element, readBody) => ({ kind: "variable", ...readBinding(element, readBody) }),

  if: (element, readBody) => readChoice(element, [element], undefined, readBody),

  choose(element, readBody) {
    const parts = element.parts("when", "otherwise");
    const at = parts.findIndex((part) => part.xslt === "otherwise");
    const [branches, otherwise] = at < 0 ? [parts] : [parts.slice(0, at), parts[at]];
    const noWhen = `${element.name.lexical} needs at least one xsl:when.`;
    if (parts.length === 0) element.fail("XTSE0010", noWhen);
    if (otherwise && otherwise !== parts.at(-1)) otherwise.misplaced();
    else if (branches.length === 0) element.mistake("XTSE0010", noWhen);
    return readChoice(element, branches, otherwise, readBody);
  },

  "apply-templates"(element, readBody) {
    const parts = element.parts("sort", "with-param");
    const mode = element.recover(
      () => modeIn(element),
      () => element.scope.defaultMode,
    );
    return {
      kind: "apply-templates",
      ...element.placed,
      select: optional(expressionIn, element, "select"),
      mode: mode === "current" ? mode : referenceTo("mode", mode, element),
      sorts: readSorts(
        parts.filter((part) => part.xslt === "sort"),
        readBody,
      ),
      parameters: readWithParams(parts, readBody),
    };
  },

  "apply-imports"(element, readBody) {
    const parameters = readWithParams(element.parts("with-param"), readBody);
    if (parameters.length > 0) element.reading.needsSaxon();
    return { kind: "apply-imports", ...element.placed, parameters };
  },

  "next-match": (element, readBody) => ({
    kind: "next-match",
    ...element.placed,
    parameters: readWithParams(element.parts("with-param", "fallback"), readBody),
  }),

  "call-template"(element, readBody) {
    const call: InstructionOf<"call-template"> = {
      kind: "call-template",
      ...element.placed,
      name: referenceTo("template", nameIn(element, "name"), element),
      parameters: readWithParams(element.parts("with-param"), readBody),
    };
    element.reading.calls.push({ call, element });
    return call;
  },

  "analyze-string"(element, readBody) {
    const parts = element.parts("matching-substring", "non-matching-substring", "fallback");
    const [matching, nonMatching] = ["matching-substring", "non-matching-substring"].map((local) =>
      parts.find((part) => part.xslt === local),
    );
    const inOrder = [matching, nonMatching].filter((part) => part !== undefined);
    parts.find((part, at) => part.xslt !== "fallback" && part !== inOrder[at])?.misplaced();
    if (!matching && !nonMatching) {
      element.mistake(
        "XTSE1130",
        `${element.name.lexical} needs xsl:matching-substring or xsl:non-matching-substring.`,
      );
    }
    return {
      kind: "analyze-string",
      ...element.placed,
      select: expressionIn(element, "select"),
      regex: templateIn(element, "regex"),
      flags: templateIn(element, "flags"),
      matching: matching ? readBody(matching) : [],
      nonMatching: nonMatching ? readBody(nonMatching) : [],
    };
  },
};

function readChoice(
  element: StyleElement,
  conditionals: readonly StyleElement[],
  last: StyleElement | undefined,
  readBody: ReadBody,
): InstructionOf<"choose"> {
  const { reading } = element;
  // Once a test has asked what the processor has, any later branch may be meant for another one.
  let guarded = false;
  const branches = conditionals.map((conditional): Branch => {
    const test = reading.within(guarded, () => expressionIn(conditional, "test"));
    guarded ||= reading.dialect.version === 1 && probesProcessor(test.expr);
    return { location: conditional.location, test, body: reading.within(guarded, () => readBody(conditional)) };
  });
  const otherwise: Body = last ? reading.within(guarded, () => readBody(last)) : [];
  return { kind: "choose", ...element.placed, branches, otherwise };
}

function modeIn(element: StyleElement): QName | "current" {
  if (!element.has("mode")) return element.scope.defaultMode;
  const mode = trim(textIn(element, "mode"));
  if (!["#current", "#default", "#unnamed"].includes(mode)) return unreserved(element, nameIn(element, "mode"));
  element.reading.needsSaxon();
  if (mode === "#current") return "current";
  return mode === "#default" ? element.scope.defaultMode : NO_NAME;
}
