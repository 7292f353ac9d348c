import { NO_NAME } from "../../xml/names.js";
import { XPathError } from "../../xpath/error.js";
import { overlay } from "../../xpath/serialize/parameters.js";
import {
  OUTPUT_PARAMETERS,
  type OutputDefinition,
  PARAMETER_DOCUMENT,
  parameterDocument,
  withParameters,
} from "../output.js";
import { characterIn, declaredName, parseName, textIn } from "./attributes.js";
import type { StyleElement } from "./element.js";
import { tokensOf, trim } from "./place.js";
import { checkAgreement, groupedByName, type Ranked, winners } from "./precedence.js";
import type { Reading } from "./reading.js";

type CharacterMap = ReadonlyMap<string, string>;

const MERGED = ["cdata-section-elements", "suppress-indentation"];

/** Section 26. */
export function readOutputs(declarations: readonly Ranked[], { dialect }: Reading): Map<number, OutputDefinition> {
  const defaults: OutputDefinition = dialect.oldHtml ? { oldHtml: true } : {};
  const outputs = new Map([[NO_NAME.fingerprint, defaults]]);
  for (const [name, group] of groupedByName(declarations)) {
    const single = OUTPUT_PARAMETERS.filter((each) => !MERGED.includes(each) && each !== PARAMETER_DOCUMENT);
    outputs.set(name, group.reduce(withDeclaration, defaults));
    checkAgreement(group, single, "XTSE1560");
  }
  return outputs;
}

function withDeclaration(earlier: OutputDefinition, { element }: Ranked): OutputDefinition {
  let output = earlier;
  for (const name of OUTPUT_PARAMETERS) {
    if (element.has(name)) output = withParameter(output, element, name, textIn(element, name));
  }
  const characterMap = characterMapIn(element);
  if (characterMap.size > 0) output = overlay(output, { characterMap });
  return overlay(output, parametersFromDocument(element));
}

function parametersFromDocument(element: StyleElement): OutputDefinition {
  const reference = element.attribute(PARAMETER_DOCUMENT);
  const { host } = element.reading;
  try {
    return reference === undefined || !host ? {} : parameterDocument(reference, element.statics.baseUri, host);
  } catch (thrown) {
    if (!(thrown instanceof XPathError)) throw thrown;
    return element.fail(thrown.code, thrown.message);
  }
}

/** Lays one attribute of xsl:output or xsl:result-document over a definition. */
export function withParameter(
  output: OutputDefinition,
  element: StyleElement,
  name: string,
  value: string,
): OutputDefinition {
  if (name === "method" && ["json", "adaptive"].includes(trim(value))) element.reading.needsSaxon();
  if (MERGED.includes(name)) for (const token of tokensOf(value)) parseName(element, token);
  try {
    return withParameters(output, [[name, value]], element.namespaces);
  } catch (thrown) {
    if (!(thrown instanceof XPathError)) throw thrown;
    if (!element.isForwardsCompatible) element.slip(name === "method" ? "XTSE1570" : "XTSE0020", thrown.message);
    return output;
  }
}

/** Section 26.1. */
export function readCharacterMaps(declarations: readonly Ranked[], { characterMaps }: Reading): void {
  const chosen = winners(
    declarations,
    ({ element }) => declaredName(element).fingerprint,
    ({ element }) => element.mistake("XTSE1580", `two character maps are named "${element.attribute("name")}".`),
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
