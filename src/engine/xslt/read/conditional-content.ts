import { readBodyOrSelect } from "./bindings.js";
import type { InstructionReaders } from "./constructors.js";
import type { StyleElement } from "./element.js";
import type { Body } from "./instructions.js";
import { compileError } from "../modules.js";

/** XSLT 3.0, section 8.4. */
export const CONDITIONAL_CONTENT: InstructionReaders = {
  "where-populated": (element, readBody) => ({ kind: "where-populated", ...element.placed, body: readBody(element) }),

  "on-empty": (element, readBody) => ({
    kind: "on-empty",
    ...element.placed,
    body: readBodyOrSelect(element, readBody, "XTSE3185"),
  }),

  "on-non-empty": (element, readBody) => ({
    kind: "on-non-empty",
    ...element.placed,
    body: readBodyOrSelect(element, readBody, "XTSE3185"),
  }),
};

/** Makes one instruction of a sequence constructor that has an xsl:on-empty or xsl:on-non-empty. */
export function withConditions(element: StyleElement, body: Body): Body {
  if (!body.some(({ kind }) => kind === "on-empty" || kind === "on-non-empty")) return body;
  const early = body.slice(0, -1).find(({ kind }) => kind === "on-empty");
  if (early) throw compileError("XTSE0010 nothing may follow an xsl:on-empty. Move it to the end.", early.location);
  return [{ kind: "conditional-content", ...element.placed, body }];
}
