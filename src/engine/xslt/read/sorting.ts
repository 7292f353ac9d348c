import { YES_OR_NO } from "../output.js";
import { expressionIn, flagIn, optional, parseExpression, patternIn } from "./attributes.js";
import { type ReadBody, readContent } from "./bindings.js";
import type { InstructionReaders } from "./constructors.js";
import type { StyleElement } from "./element.js";
import type { Body, Grouping, SortKey } from "./instructions.js";
import { choiceTemplateIn, templateIn } from "./value-template.js";

/** The instructions that take xsl:sort before their content (sections 7, 13 and 14). */
export const SORTING: InstructionReaders = {
  "for-each": (element, readBody) => ({
    kind: "for-each",
    ...element.placed,
    select: expressionIn(element, "select"),
    ...sortedBody(element, readBody),
  }),

  "for-each-group": (element, readBody) => ({
    kind: "for-each-group",
    ...element.placed,
    select: expressionIn(element, "select"),
    grouping: groupingOf(element),
    ...sortedBody(element, readBody),
  }),

  "perform-sort"(element, readBody) {
    const { lexical } = element.name;
    const select = optional(expressionIn, element, "select");
    const { sorts, body } = sortedBody(element, readBody);
    if (select && body.length > 0) element.fail("XTSE1040", `${lexical} with a select can hold only xsl:sort.`);
    if (sorts.length === 0) element.fail("XTSE0010", `${lexical} needs at least one xsl:sort.`);
    return { kind: "perform-sort", ...element.placed, select, sorts, body };
  },
};

export function readSorts(elements: readonly StyleElement[], readBody: ReadBody): SortKey[] {
  return elements.map((element, index) => {
    if (index > 0 && element.has("stable")) element.mistake("XTSE1017", "only the first xsl:sort can have stable.");
    const { select, body } = readContent(element, readBody, element.xslt === "sort" ? "XTSE1015" : "XTSE3200");
    const hasContent = element.content.length > 0;
    if (hasContent) element.reading.needsSaxon();
    return {
      ...element.placed,
      select: select ?? (hasContent ? undefined : parseExpression(element, ".")),
      body,
      lang: optional(templateIn, element, "lang"),
      order: choiceTemplateIn(element, "order", ["ascending", "descending"]),
      collation: optional(templateIn, element, "collation"),
      stable: choiceTemplateIn(element, "stable", YES_OR_NO),
      caseOrder: choiceTemplateIn(element, "case-order", ["upper-first", "lower-first"]),
      dataType: optional(templateIn, element, "data-type"),
    };
  });
}

function sortedBody(element: StyleElement, readBody: ReadBody): { sorts: SortKey[]; body: Body } {
  const [sorts, rest] = element.leading("sort");
  return { sorts: readSorts(sorts, readBody), body: readBody(element, rest) };
}

function groupingOf(element: StyleElement): Grouping {
  const kinds = (["by", "adjacent", "starting-with", "ending-with"] as const).filter((each) => {
    return element.has(`group-${each}`);
  });
  if (kinds.length !== 1) {
    const attributes = "group-by, group-adjacent, group-starting-with and group-ending-with";
    element.fail("XTSE1080", `${element.name.lexical} needs exactly one of ${attributes}.`);
  }
  const [kind] = kinds;
  const collation = optional(templateIn, element, "collation");
  if (kind === "by" || kind === "adjacent") {
    return { kind, key: expressionIn(element, `group-${kind}`), composite: flagIn(element, "composite"), collation };
  }
  if (collation || element.has("composite")) {
    element.mistake("XTSE1090", "collation and composite go only with group-by or group-adjacent.");
  }
  return { kind, match: patternIn(element, `group-${kind}`) };
}
