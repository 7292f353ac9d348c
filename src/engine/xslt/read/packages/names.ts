import { type QName, qname } from "../../../xml/names.js";
import type { StaticContext } from "../../../xpath/context.js";
import { fail } from "../../../xpath/error.js";

// A program has one table for each kind of declaration. Packages share them by renaming: what the top-level package
// can see keeps its name, and all else gets the number of its package added to its namespace.

export const COMPONENT_KINDS = ["template", "function", "attribute-set", "variable", "mode"] as const;
export type ComponentKind = (typeof COMPONENT_KINDS)[number];

/** No XML document can hold this character, so no namespace has it. */
const SEPARATOR = "\uffff";

/** The symbolic identifier of a component (XSLT 3.0, 3.5.3). Only functions have an arity. */
export function symbolOf(kind: ComponentKind, { uri, local }: QName, arity?: number): string {
  return `${kind} Q{${uri}}${local}#${arity ?? ""}`;
}

/** The name under which the program has the component that is referred to here. */
export function linkedName(statics: StaticContext, kind: ComponentKind, name: QName, arity?: number): QName {
  if (!statics.package?.bindings.size) return localName(statics, name);
  const { bindings, original } = statics.package;
  const symbol = symbolOf(kind, name, arity);
  if (symbol !== original?.symbol) return bindings.get(symbol) ?? localName(statics, name);
  return original.name ?? fail("XTSE3075", `${name.lexical} cannot be used, as the overridden component is abstract.`);
}

/** The same for what no other package can see: keys, accumulators and outputs. */
export function localName(statics: StaticContext, name: QName): QName {
  return statics.package ? nameInPackage(statics.package.number, name) : name;
}

export function nameInPackage(number: number, name: QName): QName {
  return number === 0 ? name : qname(name.local, `${name.uri}${SEPARATOR}${number}`, name.prefix);
}

/** The name as its package declares it. */
export function writtenName({ local, uri, prefix }: QName): QName {
  return qname(local, uri.split(SEPARATOR)[0], prefix);
}
