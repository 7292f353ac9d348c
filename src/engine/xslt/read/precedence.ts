import type { XmlNode } from "../../xml/node.js";
import { ELEMENT, TEXT } from "../../xml/tree.js";
import { baseUriOf, type Module, type Modules, XSLT_NAMESPACE } from "../modules.js";
import { choiceIn, declaredNameOrNone, textIn } from "./attributes.js";
import { readCollations } from "./collations.js";
import { StyleElement } from "./element.js";
import { Place, trim } from "./place.js";
import { preprocess } from "./preprocess.js";
import type { Reading } from "./reading.js";
import { moduleScope } from "./scope.js";
import { isStatic, type Level, StaticVariables } from "./static-variables.js";
import { syntaxOf } from "./syntax.js";
import { javaNamespacesOf } from "./java-components.js";

/** A top-level element, or the root of a simplified module, with its import precedence. */
export interface Ranked {
  readonly element: StyleElement;
  readonly precedence: number;
  /** The lowest precedence of what its stylesheet level imports. */
  readonly lowestImported: number;
}

/** All declarations but imports and includes, by rising precedence and then in declaration order (section 3.10). */
export function rankDeclarations(modules: Modules, reading: Reading): Ranked[] {
  const ranked: Ranked[] = [];
  const typeAnnotations = new Set<string>();
  const variables = new StaticVariables();
  let precedence = 0;

  function addLevel(module: Module, chain: readonly string[]): void {
    const lowestImported = precedence;
    const level = { isComplete: false };
    for (const element of expand(module, level, chain)) {
      if (element.xslt === "use-package" && chain.length > 0) {
        element.fail(
          "XTSE3008",
          `${element.name.lexical} cannot stand in an imported module. Include that module instead.`,
        );
      }
      ranked.push({ element, precedence, lowestImported });
    }
    level.isComplete = true;
    precedence++;
  }

  /** Adds the levels that the module imports, and gives its own declarations with those that it includes. */
  function expand(module: Module, level: Level, outer: readonly string[]): StyleElement[] {
    const root = rootOf(module, reading, variables);
    if (!root || module.simplified) return root ? [root] : [];
    if (root.xslt === "package" && outer.length > 0) {
      root.fail("XTSE0165", "a package cannot be imported or included. Use it with xsl:use-package.");
    }
    typeAnnotations.add(choiceIn(root, "input-type-annotations", ["preserve", "strip", "unspecified"]) ?? "");
    if (typeAnnotations.has("preserve") && typeAnnotations.has("strip")) {
      root.fail("XTSE0265", "the modules disagree on input-type-annotations.");
    }
    const chain = [...outer, module.key];
    const declarations: StyleElement[] = [];
    for (const element of declarationsIn(root, variables)) {
      if (isStatic(element)) variables.declare(element, level);
      if (element.xslt === "import") addLevel(follow(element, chain), chain);
      else if (element.xslt === "include") declarations.push(...expand(follow(element, chain), level, chain));
      else declarations.push(element);
    }
    return declarations;
  }

  function follow(element: StyleElement, chain: readonly string[]): Module {
    const { module } = element.scope;
    const known = module.references.get(element.index);
    if (known) return known;
    const loaded = modules.load(textIn(element, "href"), baseUriOf(element, module), chain, element);
    readCollations([loaded], reading);
    return loaded;
  }

  readCollations(modules.byUri.values(), reading);
  for (const [uri, src] of javaNamespacesOf(modules.byUri.values())) reading.javaNamespaces.set(uri, src);
  addLevel(modules.principal, []);
  return ranked;
}

/** What `read` gives for each declaration. One that it fails on is left out. */
export function readEach<Read>(declarations: readonly Ranked[], read: (declaration: Ranked) => Read): Read[] {
  return declarations.flatMap((each) =>
    each.element.recover(
      () => [read(each)],
      () => [],
    ),
  );
}

/** For each key, the last of the highest precedence. `onTie` is told of each rival of the same precedence. */
export function winners<Entry extends Ranked, Key>(
  entries: readonly Entry[],
  keyOf: (entry: Entry) => Key,
  onTie: (winner: Entry, rival: Entry) => void,
): Map<Key, Entry> {
  const chosen = new Map(entries.map((entry) => [keyOf(entry), entry]));
  for (const entry of entries) {
    const winner = chosen.get(keyOf(entry));
    if (winner && winner !== entry && winner.precedence === entry.precedence) onTie(winner, entry);
  }
  return chosen;
}

/** Declarations that are merged must not differ in an attribute, unless one of higher precedence decides it. */
export function checkAgreement(declarations: readonly Ranked[], attributes: readonly string[], code: string): void {
  for (const attribute of attributes) {
    winners(
      declarations.filter(({ element }) => element.has(attribute)),
      () => attribute,
      ({ element }, rival) => {
        const [value, other] = [element, rival.element].map((each) => trim(textIn(each, attribute)));
        if (value !== other) element.slip(code, `${attribute} is "${value}" here, but "${other}" elsewhere.`);
      },
    );
  }
}

/** By the fingerprint of the name that each declares, or of NO_NAME. Each group keeps the order of `declarations`. */
export function groupedByName(declarations: readonly Ranked[]): Map<number, Ranked[]> {
  const groups = new Map<number, Ranked[]>();
  for (const declaration of declarations) {
    const { fingerprint } = declaredNameOrNone(declaration.element);
    groups.set(fingerprint, [...(groups.get(fingerprint) ?? []), declaration]);
  }
  return groups;
}

export function rootOf(module: Module, reading: Reading, { values } = new StaticVariables()): StyleElement | undefined {
  const outer = moduleScope(module, reading, values);
  const place = preprocess(module.root, outer);
  // Its own use-when excludes only its content.
  const root = new StyleElement(place ?? new Place(module.root.tree, module.root.index), outer);
  if (!module.simplified) root.check();
  return place && root;
}

/** One at a time, as each can depend on the static variables of those before it. */
function* declarationsIn(root: StyleElement, variables: StaticVariables): Generator<StyleElement> {
  let { scope } = root;
  for (const node of root.children()) {
    const text = node.kind === TEXT && /[^ \t\r\n]/.test(node.stringValue) && trim(node.stringValue);
    if (text) root.mistake("XTSE0120", `${root.name.lexical} cannot hold text, such as "${text.slice(0, 40)}".`);
    if (scope.staticValues !== variables.values) scope = { ...scope, staticValues: variables.values };
    if (node.kind !== ELEMENT || (root.isForwardsCompatible && isOfLaterVersion(node))) continue;
    const place = preprocess(node, scope);
    const child = place && new StyleElement(place, scope);
    if (child && isDeclaration(child, root)) yield child;
  }
}

/** Not even its use-when need make sense to us. */
function isOfLaterVersion(node: XmlNode): boolean {
  return node.name.uri === XSLT_NAMESPACE && !syntaxOf(node.name) && node.attribute("version") === undefined;
}

/** False for what is wrong here, or what a later version of XSLT may allow. */
function isDeclaration(child: StyleElement, root: StyleElement): boolean {
  if (child.name.uri === "")
    child.mistake("XTSE0130", `the top-level element ${child.name.lexical} needs a namespace.`);
  if (!child.isXslt) return true;
  const isExposure = child.xslt === "expose" && root.xslt === "package";
  if (child.syntax?.role !== "declaration" && child.xslt !== "variable" && !isExposure) {
    if (!child.isForwardsCompatible) child.misplaced();
    return false;
  }
  return child.recover(
    () => Boolean(child.xslt === "key" || child.xslt === "attribute-set" ? child.checkWithName() : child.check()),
    () => false,
  );
}
