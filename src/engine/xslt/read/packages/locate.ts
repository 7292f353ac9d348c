import { baseUriOf, type Module, type Modules } from "../../modules.js";
import { textIn } from "../attributes.js";
import type { StyleElement } from "../element.js";
import { trim } from "../place.js";
import { compareVersions, parseRanges, parseVersion, type Version } from "../../package-versions.js";

/** The package-version of a package's root. */
export function versionOf(root: StyleElement): Version {
  const text = writtenVersion(root);
  return (
    parseVersion(text) ?? root.fail("XTSE0020", `package-version is "${text}", but must be such as 1.2 or 2.0-beta.`)
  );
}

export interface Finder {
  readonly modules: Modules;
  /** The URIs at which to look for a package. */
  readonly locate: (name: string) => readonly string[];
  readonly rootOf: (module: Module) => StyleElement | undefined;
}

/** The highest version that an xsl:use-package allows (XSLT 3.0, 3.5.2). */
export function findPackage(use: StyleElement, { modules, locate, rootOf }: Finder): Module {
  const name = trim(textIn(use, "name"));
  const range = trim(use.attribute("package-version") ?? "*");
  const allows = parseRanges(range);
  if (!allows)
    return use.fail("XTSE0020", `package-version is "${range}", but must be such as 1.2, 1.*, 2+ or 1 to 3.`);
  const base = baseUriOf(use, use.scope.module);
  const roots = locate(name).flatMap((href) => rootOf(modules.load(href, base, [], use)) ?? []);
  const [best] = roots
    .filter((root) => allows(versionOf(root)))
    .sort((a, b) => compareVersions(versionOf(b), versionOf(a)));
  if (best) return best.scope.module;
  if (roots.length === 0)
    return use.fail("XTSE3000", `the package "${name}" is not known. Map its name to a file in a catalog.`);
  const found = roots.map(writtenVersion).join(" and ");
  return use.fail("XTSE3000", `the package "${name}" is wanted in version ${range}, but is there in ${found}.`);
}

function writtenVersion(root: StyleElement): string {
  return trim(root.attribute("package-version") ?? "1");
}
