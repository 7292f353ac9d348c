import { describePlace } from "../../../base/errors.js";
import type { QName } from "../../xml/names.js";
import { choiceIn, declaredName, expressionIn, flagIn, nameIn, parseName, patternIn, typeIn } from "./attributes.js";
import { type ReadBody, readContent } from "./bindings.js";
import type { StyleElement } from "./element.js";
import { tokensOf } from "./place.js";
import { type Ranked, winners } from "./precedence.js";
import type { Accumulator, ByName } from "./program.js";
import type { Reading } from "./reading.js";

export function declareAccumulators(declarations: readonly Ranked[], { accumulatorNames }: Reading): void {
  for (const { element } of declarations)
    accumulatorNames.set(nameIn(element, "name").fingerprint, declaredName(element));
}

/** Section 18.2.1. */
export function readAccumulators(declarations: readonly Ranked[], readBody: ReadBody): ByName<Accumulator> {
  const chosen = winners(
    declarations.map((declaration) => ({ ...declaration, read: readAccumulator(declaration.element, readBody) })),
    ({ read }) => read.name.fingerprint,
    ({ element, read }, rival) => {
      const other = describePlace(rival.read.location);
      element.fail("XTSE3350", `an accumulator named "${read.name.lexical}" is already declared at ${other}.`);
    },
  );
  return new Map([...chosen].map(([name, { read }]) => [name, read]));
}

function readAccumulator(element: StyleElement, readBody: ReadBody): Accumulator {
  flagIn(element, "streamable");
  const rules = element.parts("accumulator-rule").map((rule) => ({
    ...rule.placed,
    match: patternIn(rule, "match"),
    phase: choiceIn(rule, "phase", ["start", "end"]) ?? "start",
    ...readContent(rule, readBody, "XTSE0010"),
  }));
  if (rules.length === 0) element.fail("XTSE0010", `${element.name.lexical} needs at least one xsl:accumulator-rule.`);
  return {
    ...element.placed,
    name: declaredName(element),
    as: typeIn(element),
    initial: expressionIn(element, "initial-value"),
    rules,
  };
}

/** Those that use-accumulators names (section 18.2.2). */
export function accumulatorsIn(element: StyleElement): QName[] {
  const { accumulatorNames } = element.reading;
  const tokens = tokensOf(element.attribute("use-accumulators"));
  if (tokens.length === 1 && tokens[0] === "#all") return [...accumulatorNames.values()];
  const names = tokens.map((token) => {
    const { fingerprint } = parseName(element, token, "XTSE3300");
    return accumulatorNames.get(fingerprint) ?? element.fail("XTSE3300", `no accumulator is named "${token}".`);
  });
  if (new Set(names).size < names.length) element.fail("XTSE3300", "use-accumulators names an accumulator twice.");
  return names;
}
