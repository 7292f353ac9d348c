import { describePlace } from "../../../../base/errors.js";
import { STANDARD } from "../../../dialect.js";
import { NO_NAME } from "../../../xml/names.js";
import type { Module, Modules } from "../../modules.js";
import { flagIn } from "../attributes.js";
import type { StyleElement } from "../element.js";
import { type Ranked, rankDeclarations, rootOf } from "../precedence.js";
import { Reading } from "../reading.js";
import { type Component, componentOf, describe, type Held, type Visibility } from "./components.js";
import { findPackage, versionOf } from "./locate.js";
import { modesNamedBy, modesUsedIn } from "./modes.js";
import { symbolOf } from "./names.js";
import { type Override, readOverrides } from "./overrides.js";
import {
  acceptedVisibility,
  checkSelected,
  exposedVisibility,
  isExplicit,
  readSelectors,
  selects,
} from "./visibility.js";

// What each package declares, accepts and overrides (XSLT 3.0, 3.5). Nothing here reads an instruction.

/** One use of a package. Another use of the same one is read anew, as it may override other components. */
export interface Package {
  readonly reading: Reading;
  readonly root: StyleElement | undefined;
  /** With the content of each xsl:override in the place of its xsl:use-package. */
  readonly declarations: readonly Ranked[];
  /** The components that it can refer to, by symbol. */
  readonly held: ReadonlyMap<string, Held>;
}

interface Use {
  readonly overrides: readonly Override[];
  readonly accepted: readonly Held[];
}

/** The top-level package comes last, and each package after those that it uses. */
export function readPackages(modules: Modules, top: Reading): Package[] {
  const packages: Package[] = [];
  let count = 0;
  const finder = {
    modules,
    locate: (name: string) => top.host?.locatePackage?.(name) ?? [name],
    rootOf: (module: Module) => rootOf(module, new Reading(STANDARD, top.host)),
  };

  function add(principal: Module, reading: Reading, chain: readonly Module[]): Package {
    const ranked = rankDeclarations({ ...modules, principal }, reading);
    const uses = new Map<StyleElement, Use>();
    for (const { element } of ranked.filter((each) => each.element.xslt === "use-package")) {
      const module = findPackage(element, finder);
      if (chain.includes(module)) element.fail("XTSE3005", `the package "${element.attribute("name")}" uses itself.`);
      const used = add(module, new Reading(STANDARD, top.host, { packageNumber: ++count, mistakes: top.mistakes }), [
        ...chain,
        module,
      ]);
      uses.set(element, readUse(element, used));
    }
    const root = rootOf(principal, reading);
    const declarations = ranked.flatMap((declaration) => {
      const overrides = uses.get(declaration.element)?.overrides;
      return overrides?.map(({ element }) => ({ ...declaration, element })) ?? declaration;
    });
    const own = ranked.map(({ element }) => element);
    packages.push({ reading, root, declarations, held: componentsOf(root, own, [...uses.values()]) });
    return packages[packages.length - 1];
  }

  add(modules.principal, top, [modules.principal]);
  return packages;
}

function readUse(element: StyleElement, { held }: Package): Use {
  const parts = element.parts("accept", "override");
  const overrides = parts.flatMap((part) => (part.xslt === "override" ? readOverrides(part, held) : []));
  const selectors = readSelectors(parts.filter((part) => part.xslt === "accept"));
  const components = [...held.values()].map(({ component }) => component);
  checkSelected(selectors, components, "XTSE3030");
  for (const component of components.filter(({ overriddenBy }) => overriddenBy)) {
    const selector = selectors.find((each) => isExplicit(each) && selects(each, component));
    selector?.element.fail("XTSE3051", `${describe(component)} cannot be both accepted and overridden.`);
  }
  const accepted = [...held.values()]
    .filter(({ component }) => !component.overriddenBy)
    .map((each) => ({ component: each.component, visibility: acceptedVisibility(each, selectors) }));
  return { overrides, accepted: accepted.filter(({ visibility }) => visibility !== "hidden") };
}

function componentsOf(
  root: StyleElement | undefined,
  own: readonly StyleElement[],
  uses: readonly Use[],
): Map<string, Held> {
  const isPackage = root?.xslt === "package";
  if (isPackage) versionOf(root);
  const overrides = uses.flatMap((use) => use.overrides);
  const declared = new Map<string, Component>();
  for (const component of own.flatMap((element) =>
    element.recover(
      () => componentOf(element) ?? [],
      () => [],
    ),
  )) {
    // The declarations of a mode or of an attribute set are merged.
    const isMerged = component.kind === "mode" || component.kind === "attribute-set";
    if (!isMerged || component.declared || !declared.has(component.symbol)) declared.set(component.symbol, component);
  }
  for (const component of overrides.flatMap((override) => override.component ?? [])) {
    const rival = declared.get(component.symbol);
    if (rival) clash(component, rival, component.kind === "function" ? "XTSE0770" : "XTSE3055", "");
    declared.set(component.symbol, component);
  }

  const held = new Map<string, Held>();
  for (const each of uses.flatMap((use) => use.accepted)) {
    const { symbol } = each.component;
    const rival = declared.get(symbol) ?? held.get(symbol)?.component;
    if (rival) clash(rival, each.component, "XTSE3050", " Hide that one with xsl:accept, or use xsl:override.");
    held.set(symbol, each);
  }
  if (uses.length > 0) for (const element of own) checkOwnRule(element, held);
  if (root && (isPackage || uses.length > 0 || root.reading.package.number > 0)) {
    const elements = [...own, ...overrides.map(({ element }) => element)];
    for (const mode of modesUsedIn(root, elements)) {
      if (declared.has(mode.symbol) || held.has(mode.symbol)) continue;
      if (isPackage && flagIn(root, "declared-modes", true)) undeclared(mode);
      declared.set(mode.symbol, mode);
    }
  }

  const selectors = readSelectors(own.filter(({ xslt }) => xslt === "expose"));
  for (const [symbol, component] of declared) {
    const exposed = exposedVisibility(component, selectors);
    held.set(symbol, {
      component,
      visibility: exposed ?? defaultVisibility(component, isPackage),
      isExposed: !!exposed,
    });
  }
  checkSelected(selectors, [...declared.values()], "XTSE3020");
  return held;
}

/** A stylesheet that is no xsl:package shows its named templates and modes. */
function defaultVisibility({ kind, name }: Component, isPackage: boolean): Visibility {
  return !isPackage && name !== NO_NAME && (kind === "template" || kind === "mode") ? "public" : "private";
}

function checkOwnRule(element: StyleElement, accepted: ReadonlyMap<string, Held>): void {
  const mode = modesNamedBy(element).find((name) => accepted.has(symbolOf("mode", name)));
  if (mode)
    element.fail("XTSE3050", `the mode ${mode.lexical} is a used package's, so its rules go into xsl:override.`);
}

function clash(component: Component, rival: Component, code: string, remedy: string): never {
  const other = describePlace(rival.element.location);
  return component.element.fail(code, `${describe(component)} is also declared at ${other}.${remedy}`);
}

function undeclared({ name, element }: Component): never {
  const mode = name === NO_NAME ? "the unnamed mode" : `the mode ${name.lexical}`;
  return element.fail("XTSE3085", `${mode} is not declared. Add an xsl:mode, or give xsl:package declared-modes="no".`);
}
