import { isNCName } from "../../xml/names.js";
import { accumulatorsIn } from "./accumulators.js";
import { checkValidation, expressionIn, flagIn, optional, textIn } from "./attributes.js";
import type { ReadBody } from "./bindings.js";
import type { InstructionReaders } from "./constructors.js";
import type { StyleElement } from "./element.js";
import type { MergeSource } from "./instructions.js";
import { trim } from "./place.js";
import { readSorts } from "./sorting.js";
import { templateIn } from "./value-template.js";

/** The instructions that were made for streaming, and here run on whole trees (sections 15 and 18.1). */
export const MERGING: InstructionReaders = {
  merge(element, readBody) {
    const parts = element.parts("merge-source", "merge-action", "fallback");
    const count = parts.findIndex((part) => part.xslt !== "merge-source");
    const [action, ...rest] = parts.slice(count);
    if (count < 1 || action.xslt !== "merge-action") {
      element.fail(
        "XTSE0010",
        `${element.name.lexical} needs at least one xsl:merge-source, and then xsl:merge-action.`,
      );
    }
    rest.find((part) => part.xslt !== "fallback")?.misplaced();
    const sources = parts.slice(0, count).map((part) => readSource(part, readBody));
    sources.forEach(({ name, sorts }, index) => {
      if (name !== undefined && sources.findIndex((other) => other.name === name) < index) {
        parts[index].fail("XTSE3190", `two merge sources are named "${name}".`);
      }
      if (sorts.length !== sources[0].sorts.length) {
        parts[index].fail("XTSE2200", "each merge source must have the same number of merge keys.");
      }
    });
    return { kind: "merge", ...element.placed, sources, body: readBody(action) };
  },

  "source-document"(element, readBody) {
    checkValidation(element);
    flagIn(element, "streamable");
    return {
      kind: "source-document",
      ...element.placed,
      href: templateIn(element, "href"),
      accumulators: accumulatorsIn(element),
      body: readBody(element),
    };
  },
};

function readSource(element: StyleElement, readBody: ReadBody): MergeSource {
  const { lexical } = element.name;
  const name = element.has("name") ? trim(textIn(element, "name")) : undefined;
  if (name !== undefined && !isNCName(name)) element.fail("XTSE0020", `"${name}" is not a valid name in ${lexical}.`);
  checkSourceAttributes(element);
  const keys = element.parts("merge-key");
  if (keys.length === 0) element.fail("XTSE0010", `${lexical} needs at least one xsl:merge-key.`);
  return {
    ...element.placed,
    name,
    forEachItem: optional(expressionIn, element, "for-each-item"),
    forEachSource: optional(expressionIn, element, "for-each-source"),
    accumulators: accumulatorsIn(element),
    takesSnapshots: flagIn(element, "streamable"),
    select: expressionIn(element, "select"),
    sortsFirst: flagIn(element, "sort-before-merge"),
    sorts: readSorts(keys, readBody),
  };
}

function checkSourceAttributes(element: StyleElement): void {
  const given = (...attributes: string[]) => attributes.find((attribute) => element.has(attribute));
  if (element.has("for-each-item")) {
    const rival = given("for-each-source", "use-accumulators") ?? (flagIn(element, "streamable") && "streamable");
    if (rival) element.fail("XTSE3195", `for-each-item and ${rival} exclude each other.`);
  }
  if (!element.has("for-each-source")) {
    const needy = given("use-accumulators", "validation", "type");
    if (needy) element.fail(needy === "use-accumulators" ? "XTSE3195" : "XTSE0020", `${needy} needs for-each-source.`);
  }
  checkValidation(element);
}
