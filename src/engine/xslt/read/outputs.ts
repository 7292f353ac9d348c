import { NO_NAME } from "../../xml/names.js";
import { XPathError } from "../../xpath/error.js";
import { OUTPUT_PARAMETERS, type OutputDefinition, withParameters } from "../output.js";
import { characterIn, declaredName, parseName, textIn } from "./attributes.js";
import type { StyleElement } from "./element.js";
import { tokensOf, trim } from "./place.js";
import { checkAgreement, groupedByName, type Ranked, winners } from "./precedence.js";
import type { Reading } from "./reading.js";

type CharacterMap = ReadonlyMap<string, string>;

const MERGED = "cdata-section-elements";

/** Section 20. */
export function readOutputs(declarations: readonly Ranked[]): Map<number, OutputDefinition> {
  const outputs = new Map<number, OutputDefinition>([[NO_NAME.fingerprint, {}]]);
  for (const [name, group] of groupedByName(declarations)) outputs.set(name, readOutput(group));
  return outputs;
}

function readOutput(declarations: readonly Ranked[]): OutputDefinition {
  let output: OutputDefinition = {};
  for (const { element } of declarations) {
    const given = OUTPUT_PARAMETERS.filter((name) => element.has(name));
    for (const name of given) output = withParameter(output, element, name, textIn(element, name));
  }
  const single = OUTPUT_PARAMETERS.filter((name) => name !== MERGED);
  checkAgreement(declarations, single, "XTSE1560");
  const characterMap = new Map(declarations.flatMap(({ element }) => [...characterMapIn(element)]));
  return characterMap.size > 0 ? { ...output, characterMap } : output;
}

/** Lays one attribute of xsl:output or xsl:result-document over a definition. */
export function withParameter(
  output: OutputDefinition,
  element: StyleElement,
  name: string,
  value: string,
): OutputDefinition {
  if (name === "method" && ["json", "adaptive"].includes(trim(value))) element.unsupported(`the ${value} method`);
  if (name === MERGED) for (const token of tokensOf(value)) parseName(element, token);
  try {
    return withParameters(output, [[name, value]], element.namespaces);
  } catch (thrown) {
    if (!(thrown instanceof XPathError)) throw thrown;
    if (!element.isForwardsCompatible)
      element.failStrictly(name === "method" ? "XTSE1570" : "XTSE0020", thrown.message);
    return output;
  }
}

/** Section 20.1. */
export function readCharacterMaps(declarations: readonly Ranked[], { characterMaps }: Reading): void {
  const chosen = winners(
    declarations,
    ({ element }) => declaredName(element).fingerprint,
    ({ element }) => element.fail("XTSE1580", `two character maps are named "${element.attribute("name")}".`),
  );

  function expand(element: StyleElement, users: readonly StyleElement[]): CharacterMap {
    if (users.includes(element))
      element.fail("XTSE1600", `the character map "${element.attribute("name")}" uses itself.`);
    const used = characterMapIn(element, (name) => {
      const other = chosen.get(name)?.element;
      return other && expand(other, [...users, element]);
    });
    return new Map([...used, ...element.parts("output-character").map(readOutputCharacter)]);
  }

  // The winner of each name comes last.
  for (const { element } of declarations) characterMaps.set(declaredName(element).fingerprint, expand(element, []));
}

/** All that use-character-maps names, in one map. */
export function characterMapIn(
  element: StyleElement,
  find = (name: number): CharacterMap | undefined => element.reading.characterMaps.get(name),
): CharacterMap {
  const maps = tokensOf(element.attribute("use-character-maps")).map(
    (token) =>
      find(parseName(element, token).fingerprint) ?? element.fail("XTSE1590", `no character map is named "${token}".`),
  );
  return new Map(maps.flatMap((map) => [...map]));
}

function readOutputCharacter(element: StyleElement): [character: string, string: string] {
  return [characterIn(element, "character"), textIn(element, "string")];
}
