import { type QName, qname } from "../../xml/names.js";
import { XmlNode } from "../../xml/node.js";
import { fail } from "../../xpath/error.js";
import { optionValues, single } from "../../xpath/options.js";
import { ArrayItem } from "../../xpath/values/arrays.js";
import { xs } from "../../xpath/values/atomic-types.js";
import { FunctionItem, type Item, type Sequence } from "../../xpath/values/items.js";
import { MapItem } from "../../xpath/values/maps.js";
import { QNameValue } from "../../xpath/values/qnames.js";

// The options of fn:transform, each with its type.

export function refuse(message: string): never {
  return fail("FOXT0002", `transform() ${message}`);
}

/** The one of these options that is given, if any. */
export function atMostOne(options: MapItem, ...names: string[]): string | undefined {
  const given = names.filter((name) => options.get(name) !== undefined);
  return given.length > 1 ? refuse(`takes ${given[0]} or ${given[1]}, but not both.`) : given[0];
}

export function itemOption(options: MapItem, name: string): Item | undefined {
  const items = options.get(name);
  return items && single(name, items);
}

function optionOfKind<Kind extends Item>(what: string, isOfKind: (item: Item) => item is Kind) {
  return (options: MapItem, name: string): Kind | undefined => {
    const item = itemOption(options, name);
    return item === undefined || isOfKind(item) ? item : fail("XPTY0004", `the option "${name}" must be ${what}.`);
  };
}

export const nodeOption = optionOfKind("a node", (item) => item instanceof XmlNode);
export const mapOption = optionOfKind("a map", (item) => item instanceof MapItem);
export const arrayOption = optionOfKind("an array", (item) => item instanceof ArrayItem);
export const binaryFunctionOption = optionOfKind(
  "a function of two arguments",
  (item): item is FunctionItem => item instanceof FunctionItem && item.arity === 2,
);

export function nameOption(options: MapItem, name: string): QName | undefined {
  const values = optionValues(options, name, xs.QName);
  return values && (single(name, values) as QNameValue).name;
}

/** A map from names, which lose their prefixes, to values. */
export function bindingsOption(options: MapItem, name: string): Map<QName, Sequence> {
  const entries = mapOption(options, name)?.entries() ?? [];
  return new Map(
    entries.map(({ key, value }) =>
      key instanceof QNameValue
        ? [qname(key.name.local, key.name.uri), value]
        : refuse(`needs QNames as the keys of ${name}, such as QName('', '${String(key)}').`),
    ),
  );
}
