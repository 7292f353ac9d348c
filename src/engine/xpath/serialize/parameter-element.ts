import type { XmlNode } from "../../xml/node.js";
import { fail } from "../error.js";
import { PARAMETERS, parseParameter, type SerializationParameters } from "./parameters.js";

// Parameters as an output:serialization-parameters element (Serialization 3.1, 3.1).

const OUTPUT_NAMESPACE = "http://www.w3.org/2010/xslt-xquery-serialization";

export function isParameterElement({ name }: XmlNode): boolean {
  return name.uri === OUTPUT_NAMESPACE && name.local === "serialization-parameters";
}

export function parametersInElement(root: XmlNode): SerializationParameters {
  attributesOf(root, []);
  const seen = new Set<number>();
  const parameters = {};
  for (const element of root.elements()) {
    const { uri, fingerprint, lexical } = element.name;
    if (seen.has(fingerprint)) fail("SEPM0019", `the serialization parameter ${lexical} is given twice.`);
    seen.add(fingerprint);
    if (uri === OUTPUT_NAMESPACE || uri === "") Object.assign(parameters, settingIn(element));
  }
  return parameters;
}

function settingIn(element: XmlNode): SerializationParameters {
  const { local, uri, lexical } = element.name;
  if (uri === "") invalid(`the serialization parameter ${local} must be in the namespace ${OUTPUT_NAMESPACE}.`);
  if (local === "use-character-maps") return { characterMap: characterMapIn(element) };
  const { key, type } = PARAMETERS.get(local) ?? invalid(`${lexical} is no serialization parameter.`);
  const [value] = attributesOf(element, ["value"]);
  const refuse = (expected: string): never => invalid(`${lexical} is "${value}", but must be ${expected}.`);
  return { [key]: parseParameter(type, value, element.namespaces, refuse) };
}

function characterMapIn(parent: XmlNode): Map<string, string> {
  attributesOf(parent, []);
  const map = new Map<string, string>();
  for (const element of parent.elements()) {
    const { local, uri, lexical } = element.name;
    if (uri !== OUTPUT_NAMESPACE && uri !== "") continue;
    if (uri === "" || local !== "character-map") invalid(`${parent.name.lexical} cannot hold ${lexical}.`);
    const [character, string] = attributesOf(element, ["character", "map-string"]);
    if (!isOneCharacter(character)) invalid(`character is "${character}", but must be one character.`);
    if (map.has(character)) fail("SEPM0018", `the character "${character}" is mapped twice.`);
    map.set(character, string);
  }
  return map;
}

export function isOneCharacter(text: string): boolean {
  return /^.$/su.test(text);
}

/** The values of the attributes that it must have. It may have others only in foreign namespaces. */
function attributesOf(element: XmlNode, required: readonly string[]): string[] {
  for (const { name } of element.attributes()) {
    const isAllowed = name.uri === "" ? required.includes(name.local) : name.uri !== OUTPUT_NAMESPACE;
    if (!isAllowed) invalid(`${element.name.lexical} cannot have the attribute ${name.lexical}.`);
  }
  return required.map(
    (name) => element.attribute(name) ?? invalid(`${element.name.lexical} needs the attribute ${name}.`),
  );
}

function invalid(message: string): never {
  return fail("SEPM0017", message);
}
