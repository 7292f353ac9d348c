import { NO_NAME } from "../../xml/names.js";
import type { Module } from "../modules.js";
import { checkValidation, choiceIn, declaredName, optional, textIn } from "./attributes.js";
import { StyleElement } from "./element.js";
import { trim } from "./place.js";
import type { Reading } from "./reading.js";
import { moduleScope } from "./scope.js";
import { isUsed } from "./use-when.js";

/** A top-level element, or the root of a simplified module, with its import precedence. */
export interface Ranked {
  readonly element: StyleElement;
  readonly precedence: number;
  /** The lowest precedence of what its stylesheet level imports. */
  readonly lowestImported: number;
}

/** All declarations but imports and includes, by rising precedence and then in declaration order (section 3.10). */
export function rankDeclarations(principal: Module, reading: Reading): Ranked[] {
  const ranked: Ranked[] = [];
  const typeAnnotations = new Set<string>();
  let precedence = 0;

  function addLevel(module: Module): void {
    const lowestImported = precedence;
    for (const element of expand(module)) ranked.push({ element, precedence, lowestImported });
    precedence++;
  }

  /** Adds the levels that the module imports, and gives its own declarations with those that it includes. */
  function expand(module: Module): StyleElement[] {
    const root = rootOf(module, reading);
    if (!root || module.simplified) return root ? [root] : [];
    typeAnnotations.add(choiceIn(root, "input-type-annotations", ["preserve", "strip", "unspecified"]) ?? "");
    if (typeAnnotations.has("preserve") && typeAnnotations.has("strip")) {
      root.fail("XTSE0265", "the modules disagree on input-type-annotations.");
    }
    return declarationsIn(root).flatMap((element) => {
      if (element.xslt !== "import" && element.xslt !== "include") return element;
      const target = module.references.get(element.index);
      if (!target) return element.fail("XTSE0165", `the stylesheet "${element.attribute("href")}" cannot be read.`);
      if (element.xslt === "include") return expand(target);
      addLevel(target);
      return [];
    });
  }

  addLevel(principal);
  return ranked;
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
        if (value !== other) element.failStrictly(code, `${attribute} is "${value}" here, but "${other}" elsewhere.`);
      },
    );
  }
}

/** By the fingerprint of the name that each declares, or of NO_NAME. Each group keeps the order of `declarations`. */
export function groupedByName(declarations: readonly Ranked[]): Map<number, Ranked[]> {
  const groups = new Map<number, Ranked[]>();
  for (const declaration of declarations) {
    const { fingerprint } = optional(declaredName, declaration.element, "name") ?? NO_NAME;
    groups.set(fingerprint, [...(groups.get(fingerprint) ?? []), declaration]);
  }
  return groups;
}

function rootOf(module: Module, reading: Reading): StyleElement | undefined {
  const outer = moduleScope(module, reading);
  const root = new StyleElement(module.root, outer);
  if (!isUsed(module.root, outer)) return undefined;
  if (!module.simplified) checkValidation(root.check(), "default-validation");
  return root;
}

/** An xsl:import may follow other declarations. */
function declarationsIn(root: StyleElement): StyleElement[] {
  return root.content.flatMap((child) => {
    if (typeof child === "string") {
      return root.fail("XTSE0120", `${root.name.lexical} cannot hold text, such as "${child.trim().slice(0, 40)}".`);
    }
    if (child.name.uri === "") child.fail("XTSE0130", `the top-level element ${child.name.lexical} needs a namespace.`);
    if (!child.isXslt) return child;
    const isDeclaration = child.syntax?.role === "declaration" || child.xslt === "variable";
    if (isDeclaration || (child.xslt === "expose" && root.xslt === "package")) return child.check();
    return child.isForwardsCompatible ? [] : child.misplaced();
  });
}
