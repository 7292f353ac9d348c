import { qname } from "../../xml/names.js";
import { fail } from "../error.js";
import { optionValues, single } from "../options.js";
import { type AtomicType, derivesFrom, xs } from "../values/atomic-types.js";
import { stringOf } from "../values/cast.js";
import { type Atomic, type Item, isAtomic, type Sequence, typeOf } from "../values/items.js";
import { MapItem } from "../values/maps.js";
import { QNameValue } from "../values/qnames.js";
import { isOneCharacter } from "./parameter-element.js";
import { methodNamed, PARAMETERS, type ParameterType, type SerializationParameters } from "./parameters.js";

// Parameters as the map that fn:serialize takes (F&O 3.1, 14.7.3).

const TYPES: Record<ParameterType, AtomicType> = {
  flag: xs.boolean,
  standalone: xs.boolean,
  text: xs.string,
  token: xs.string,
  decimal: xs.decimal,
  names: xs.QName,
  method: xs.anyAtomicType,
  "tree-method": xs.anyAtomicType,
};

export function parametersInMap(options: MapItem): SerializationParameters {
  const parameters: Record<string, unknown> = {};
  for (const [name, { key, type }] of PARAMETERS) {
    const values = optionValues(options, name, TYPES[type]);
    if (!values?.length) continue;
    parameters[key] = type === "names" ? values.map(nameOf) : settingOf(name, type, single(name, values));
  }
  const maps = options.get("use-character-maps");
  return maps?.length ? { ...parameters, characterMap: characterMapOf(maps) } : parameters;
}

function nameOf(value: Atomic) {
  return value instanceof QNameValue ? value.name : qname(stringOf(value).trim());
}

function settingOf(name: string, type: ParameterType, value: Atomic): unknown {
  if (typeof value === "boolean" && TYPES[type] === xs.boolean) return value;
  const text = stringOf(value);
  if (type === "text") return text;
  if (type === "token") return text.trim();
  if (type === "decimal") return Number(text);
  return methodNamed(nameOf(value), type, (expected) =>
    fail("SEPM0016", `${name} is "${text}", but must be ${expected}.`),
  );
}

function characterMapOf(items: Sequence): Map<string, string> {
  const refuse = (): never => fail("XPTY0004", "use-character-maps must be one map from strings to strings.");
  const textOf = (item: Item): string =>
    isAtomic(item) && derivesFrom(typeOf(item), xs.string) ? stringOf(item) : refuse();
  const [map] = items;
  if (items.length > 1 || !(map instanceof MapItem)) return refuse();
  return new Map(
    map.entries().map(({ key, value }) => {
      const character = textOf(key);
      if (!isOneCharacter(character)) fail("SEPM0016", `"${character}" cannot be mapped: it is not one character.`);
      return [character, value.length === 1 ? textOf(value[0]) : refuse()];
    }),
  );
}
