import { flagIn } from "./attributes.js";
import { type ReadBody, readBodyOrSelect } from "./bindings.js";
import type { InstructionReaders } from "./constructors.js";
import type { Child, StyleElement } from "./element.js";
import type { Catch } from "./instructions.js";
import { tokensOf } from "./place.js";
import { nameTest } from "./space.js";

/** XSLT 3.0, section 8.3. */
export const RECOVERY: InstructionReaders = {
  try(element, readBody) {
    const { content, name } = element;
    const end = content.findIndex(isCatch);
    if (end < 0) element.fail("XTSE0010", `${name.lexical} needs at least one xsl:catch.`);
    const catches = content.slice(end).flatMap((child) => {
      if (typeof child === "string") return element.fail("XTSE0010", `${name.lexical} has text after an xsl:catch.`);
      if (child.check().xslt === "fallback") return [];
      if (isCatch(child)) return readCatch(child, readBody);
      child.misplaced();
      return [];
    });
    return {
      kind: "try",
      ...element.placed,
      rollsBack: flagIn(element, "rollback-output", true),
      body: readBodyOrSelect(element, readBody, "XTSE3140", content.slice(0, end)),
      catches,
    };
  },
};

function isCatch(child: Child): boolean {
  return typeof child !== "string" && child.xslt === "catch";
}

function readCatch(element: StyleElement, readBody: ReadBody): Catch {
  return {
    ...element.placed,
    errors: tokensOf(element.attribute("errors") ?? "*").map((token) => nameTest(element, token, "")),
    body: readBodyOrSelect(element, readBody, "XTSE3150"),
  };
}
