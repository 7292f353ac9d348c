import { type QName, qname } from "../../xml/names.js";
import { Namespaces } from "../../xml/namespaces.js";
import { XSLT_NAMESPACE } from "../modules.js";
import { attributeSetsIn, checkValidation, flagIn } from "./attributes.js";
import type { ReadBody } from "./bindings.js";
import type { StyleElement } from "./element.js";
import type { InstructionOf, LiteralAttribute } from "./instructions.js";
import { trim } from "./place.js";
import { type Ranked, winners } from "./precedence.js";
import type { Alias, Reading } from "./reading.js";
import type { Scope } from "./scope.js";
import { parseTemplate } from "./value-template.js";

/** Elements that share a scope share one object, which a receiver then recognises at no cost. */
const resultNamespaces = new WeakMap<Scope, Namespaces>();

/** Section 11.1. */
export function readLiteralElement(element: StyleElement, readBody: ReadBody): InstructionOf<"literal-element"> {
  const { scope, reading } = element;
  checkValidation(element);
  const namespaces = resultNamespaces.get(scope) ?? namespacesIn(scope);
  resultNamespaces.set(scope, namespaces);
  // An alias can give two attributes one name.
  const attributes = new Map<number, LiteralAttribute>();
  for (const { name: written, stringValue } of element.attributes()) {
    if (written.uri === XSLT_NAMESPACE) continue;
    const name = written.uri === "" ? written : aliased(written, reading);
    attributes.set(name.fingerprint, { name, value: parseTemplate(element, stringValue) });
  }
  return {
    kind: "literal-element",
    ...element.placed,
    name: aliased(element.name, reading),
    namespaces,
    attributes: [...attributes.values()],
    attributeSets: attributeSetsIn(element),
    inheritNamespaces: flagIn(element, "inherit-namespaces", true),
    body: readBody(element),
  };
}

/** Section 11.1.4. */
export function readAliases(declarations: readonly Ranked[], reading: Reading): void {
  const aliases = declarations.map((declaration) => ({
    ...declaration,
    from: bindingIn(declaration.element, "stylesheet-prefix").uri,
    to: bindingIn(declaration.element, "result-prefix"),
  }));
  const chosen = winners(
    aliases,
    ({ from }) => from,
    (last, rival) => {
      if (last.to.uri !== rival.to.uri) last.element.slip("XTSE0810", `"${last.from}" has two aliases.`);
    },
  );
  for (const [from, { to }] of chosen) reading.aliases.set(from, to);
}

function bindingIn(element: StyleElement, attribute: string): Alias {
  const written = trim(element.attribute(attribute) ?? "");
  const prefix = written === "#default" ? "" : written;
  const uri = element.namespaces.uriOf(prefix) ?? element.fail("XTSE0812", `the prefix "${prefix}" is not declared.`);
  return { prefix, uri };
}

function aliased(name: QName, reading: Reading): QName {
  const alias = aliasFor(name, reading);
  return alias ? qname(name.local, alias.uri, alias.prefix) : name;
}

/** Xalan keeps the prefix that the stylesheet has. */
function aliasFor({ prefix, uri }: Alias, { aliases, dialect }: Reading): Alias | undefined {
  const alias = aliases.get(uri);
  return alias && dialect.aliasKeepsPrefix && alias.uri !== "" ? { prefix, uri: alias.uri } : alias;
}

/** Section 11.1.3. */
function namespacesIn({ statics, excluded, reading }: Scope): Namespaces {
  const targets = reading.dialect.aliasKeepsPrefix ? [] : [...reading.aliases.values()].map(({ uri }) => uri);
  const bindings = new Map<string, string>();
  for (const [prefix, uri] of statics.namespaces.bindings) {
    if (excluded.includes(uri) && !targets.includes(uri)) continue;
    const binding = aliasFor({ prefix, uri }, reading) ?? { prefix, uri };
    bindings.set(binding.prefix, binding.uri);
  }
  return Namespaces.of(bindings);
}
