import { COMPATIBLE, type Dialect, OLD_COMPATIBLE } from "../../dialect.js";
import { resolveUri } from "../../../base/uri.js";
import { NO_NAME, type QName, XML_NAMESPACE } from "../../xml/names.js";
import { Namespaces } from "../../xml/namespaces.js";
import { collationNamed } from "../../xpath/collation.js";
import { CODEPOINT_COLLATION, type StaticContext } from "../../xpath/context.js";
import { resolveName, splitName } from "../../xpath/names.js";
import type { Sequence } from "../../xpath/values/items.js";
import { baseUriOf, type Module, XSLT_NAMESPACE } from "../modules.js";
import { isDecimal, type Place, tokensOf, trim } from "./place.js";
import type { Reading } from "./reading.js";
import { STANDARD_ATTRIBUTES } from "./syntax.js";

/** What an element inherits from its ancestors. One that changes nothing shares its parent's object. */
export interface Scope {
  readonly reading: Reading;
  readonly module: Module;
  readonly statics: StaticContext;
  readonly version: number;
  /** The namespaces that literal result elements do not copy. */
  readonly excluded: readonly string[];
  readonly extensions: readonly string[];
  readonly preservesSpace: boolean;
  readonly expandsText: boolean;
  /** The static variables that were declared earlier, by fingerprint. */
  readonly staticValues: ReadonlyMap<number, Sequence>;
  /** What "#default", or no mode at all, means. NO_NAME is the unnamed mode. */
  readonly defaultMode: QName;
}

/** The scope around a module's outermost element. */
export function moduleScope(module: Module, reading: Reading, staticValues: Scope["staticValues"]): Scope {
  const statics: StaticContext = {
    namespaces: Namespaces.NONE,
    defaultElementNamespace: "",
    baseUri: module.uri,
    defaultCollation: CODEPOINT_COLLATION,
    collations: reading.collations,
    javaNamespaces: reading.javaNamespaces,
    decimalFormats: reading.decimalFormats,
    dialect: reading.dialect,
    package: reading.package,
  };
  return {
    reading,
    module,
    statics,
    version: 2,
    excluded: [XSLT_NAMESPACE],
    extensions: [],
    preservesSpace: false,
    expandsText: false,
    staticValues,
    defaultMode: NO_NAME,
  };
}

export function scopeOf(element: Place, outer: Scope): Scope {
  if (!changesScope(element, outer)) return outer;
  const version = versionOf(element) ?? outer.version;
  if (version >= 2 && !outer.reading.dialect.keepsLaterVersions) outer.reading.needsSaxon();
  checkDefaultValidation(element);
  const extensions = listed(element, outer, () => extensionsOf(element));
  const space = element.attribute("space", XML_NAMESPACE);
  return {
    ...outer,
    statics: staticsOf(element, outer),
    version,
    excluded: [...outer.excluded, ...listed(element, outer, () => exclusionsOf(element, outer.reading)), ...extensions],
    extensions: [...outer.extensions, ...extensions],
    preservesSpace: space === undefined ? outer.preservesSpace : trim(space) === "preserve",
    expandsText: element.flag("expand-text") ?? outer.expandsText,
    defaultMode: defaultModeOf(element) ?? outer.defaultMode,
  };
}

/** Section 5.4.1. */
function staticsOf(element: Place, { reading, module, statics, version }: Scope): StaticContext {
  const baseUri = baseUriOf(element, module);
  const isCompatible = (versionOf(element) ?? version) < 2;
  return {
    namespaces: element.namespaces,
    defaultElementNamespace: trim(element.standard("xpath-default-namespace") ?? statics.defaultElementNamespace),
    baseUri,
    defaultCollation: defaultCollationOf(element, baseUri, reading) ?? statics.defaultCollation,
    collations: reading.collations,
    javaNamespaces: reading.javaNamespaces,
    decimalFormats: reading.decimalFormats,
    dialect: isCompatible ? compatible(reading.dialect) : reading.dialect,
    package: statics.package,
  };
}

function compatible(dialect: Dialect): Dialect {
  if (dialect.compatible) return dialect;
  return dialect.runsThroughErrors ? OLD_COMPATIBLE : COMPATIBLE;
}

/** On a module's outermost element, a list of prefixes that has an error counts as empty. */
function listed(element: Place, { reading, module }: Scope, read: () => string[]): string[] {
  return element.index === module.root.index ? reading.mistakes.recover(element.location, read, () => []) : read();
}

/** The absolute URI under which `collationNamed` knows a collation, if it does. */
export function knownCollation(name: string, baseUri: string | undefined, reading: Reading): string | undefined {
  const uri = URL.canParse(name, baseUri) ? resolveUri(name, baseUri ?? "") : name;
  return reading.collations.get(uri) ?? (collationNamed(uri) && uri);
}

export function changesScope(element: Place, outer: Scope): boolean {
  const { tree, index, isXslt } = element;
  if (element.shadows || element.namespaces !== outer.statics.namespaces || tree.facts.entityUris?.has(index))
    return true;
  for (let attribute = index + 1, end = tree.content(index); attribute < end; attribute++) {
    const { uri, local } = tree.name(attribute);
    if (uri === XML_NAMESPACE) return true;
    if (uri === (isXslt ? "" : XSLT_NAMESPACE) && STANDARD_ATTRIBUTES.has(local) && local !== "use-when") return true;
  }
  return false;
}

function versionOf(element: Place): number | undefined {
  const version = element.standard("version");
  if (version === undefined || (element.isXslt && element.name.local === "output")) return undefined;
  if (!isDecimal(version)) element.fail("XTSE0110", `the version "${version}" is not a number. Write 1.0, 2.0 or 3.0.`);
  return Number(version);
}

function checkDefaultValidation(element: Place): void {
  const value = trim(element.standard("default-validation") ?? "strip");
  if (value === "strict") element.fail("XTSE1660", "Imago does not validate against schemas.");
  if (!["strip", "preserve", "lax"].includes(value)) {
    element.fail("XTSE0020", `default-validation is "${value}", but must be strip or preserve.`);
  }
}

function defaultModeOf(element: Place): QName | undefined {
  const text = element.standard("default-mode");
  if (text === undefined) return undefined;
  if (trim(text) === "#unnamed") return NO_NAME;
  return element.attempt(() => resolveName(text, element.namespaces, splitName(text) ? "XTSE0280" : "XTSE0020"));
}

function defaultCollationOf(element: Place, baseUri: string, reading: Reading): string | undefined {
  const names = element.standard("default-collation");
  if (names === undefined) return undefined;
  const [known] = tokensOf(names).flatMap((name) => knownCollation(name, baseUri, reading) ?? []);
  return known ?? element.fail("XTSE0125", `default-collation names no known collation: "${names}".`);
}

function exclusionsOf(element: Place, reading: Reading): string[] {
  const { namespaces } = element;
  const prefixes = tokensOf(element.standard("exclude-result-prefixes"));
  if (prefixes.length === 1 && prefixes[0] === "#all") {
    reading.needsSaxon();
    return [...namespaces.bindings.values()];
  }
  return prefixes.map((prefix) => {
    if (prefix === "#all") element.fail("XTSE0020", "#all must stand alone in exclude-result-prefixes.");
    if (prefix !== "#default") return namespaces.uriOf(prefix) ?? undeclared(element, "XTSE0808", prefix);
    if (namespaces.defaultUri !== "") return namespaces.defaultUri;
    const message = "exclude-result-prefixes has #default, but there is no default namespace.";
    if (!reading.dialect.passesMistakes) element.fail("XTSE0809", message);
    reading.slip("XTSE0809", message, element);
    return "";
  });
}

function extensionsOf(element: Place): string[] {
  return tokensOf(element.standard("extension-element-prefixes")).map(
    (prefix) =>
      element.namespaces.uriOf(prefix === "#default" ? "" : prefix) || undeclared(element, "XTSE1430", prefix),
  );
}

function undeclared(element: Place, code: string, prefix: string): never {
  return element.fail(code, `${element.name.lexical} lists the prefix "${prefix}", which is not declared.`);
}
