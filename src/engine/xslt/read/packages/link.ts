import { NO_NAME, type QName } from "../../../xml/names.js";
import { nameIn } from "../attributes.js";
import type { Ranked } from "../precedence.js";
import { EXSLT_FUNCTIONS } from "../syntax.js";
import { type Component, componentOf, describe, type Held } from "./components.js";
import { nameInPackage, symbolOf } from "./names.js";
import type { Package } from "./package.js";

/**
 * Gives each component the name that it has in the program, and binds each package's references to those names
 * (XSLT 3.0, 3.5.3.5). The result is all the declarations, those of a used package ranked below its user's.
 */
export function link(packages: readonly Package[]): readonly Ranked[] {
  const top = packages[packages.length - 1];
  for (const { component, visibility } of top.held.values()) {
    if (visibility !== "abstract") continue;
    component.element.fail("XTSE3080", `${describe(component)} is abstract, so the stylesheet must override it.`);
  }
  if (packages.length === 1) return top.declarations;

  const nameOf = (component: Component): QName => {
    const isSeenAtTop = top.held.get(component.symbol)?.component === component;
    return isSeenAtTop ? component.name : nameInPackage(component.declaredIn, component.name);
  };
  let lowest = 0;
  return packages.flatMap((each) => {
    bind(each, nameOf);
    const base = lowest;
    lowest += (each.declarations.at(-1)?.precedence ?? 0) + 1;
    return each.declarations.map(({ element, precedence, lowestImported }) => ({
      element,
      precedence: base + precedence,
      lowestImported: base + lowestImported,
    }));
  });
}

/** The symbols, under `localName`, of the components that a caller cannot start with, nor xsl:evaluate call. */
export function privateComponents({ held, root, reading }: Package): string[] {
  const isPrivate = ({ component: { kind, name, element }, visibility, isExposed }: Held): boolean => {
    if (visibility !== "private" || kind !== "mode") return visibility === "private";
    const isDefault = name === NO_NAME || name.fingerprint === root?.scope.defaultMode.fingerprint;
    return !isDefault && (isExposed || element.xslt === "mode");
  };
  return [...held.values()]
    .filter(isPrivate)
    .map(({ component: { kind, name, arity } }) => symbolOf(kind, nameInPackage(reading.package.number, name), arity));
}

function bind({ reading, declarations, held }: Package, nameOf: (component: Component) => QName): void {
  const { number, bindings } = reading.package;
  const modes = new Map([[symbolOf("mode", NO_NAME), nameInPackage(number, NO_NAME)]]);
  for (const [symbol, { component }] of held) {
    let effective = component;
    while (effective.overriddenBy) effective = effective.overriddenBy;
    bindings.set(symbol, nameOf(effective));
    if (component.kind === "attribute-set") reading.attributeSetNames.add(component.name.fingerprint);
    if (component.kind === "mode" && component.declaredIn === number) modes.set(symbol, nameOf(component));
  }
  reading.allModes = [...modes.values()];
  for (const { element } of declarations) {
    const component = held.get(componentOf(element)?.symbol ?? "")?.component;
    if (component) reading.linkedNames.set(element, nameOf(component));
    else if (["key", "accumulator"].includes(element.xslt) || element.name.uri === EXSLT_FUNCTIONS) {
      reading.linkedNames.set(element, nameInPackage(number, nameIn(element, "name")));
    }
  }
}
