import { isNCName, type QName, qname } from "../../xml/names.js";
import type { Namespaces } from "../../xml/namespaces.js";
import { fail } from "../../xpath/error.js";

/** The prefix and local part of a lexical QName; undefined for other text. */
export function splitName(text: string): readonly [prefix: string, local: string] | undefined {
  const parts = text.trim().split(":");
  if (parts.length > 2 || !parts.every(isNCName)) return undefined;
  return parts.length === 2 ? [parts[0], parts[1]] : ["", parts[0]];
}

/** The name that is written as `Q{uri}local`; undefined for other text. */
export function parseExpandedName(text: string): QName | undefined {
  const [, uri, local] = /^Q\{([^{}]*)\}(.+)$/.exec(text.trim()) ?? [];
  return local && isNCName(local) ? qname(local, uri.trim().replace(/\s+/g, " ")) : undefined;
}

/** The value of a lang attribute; undefined if it is empty. */
export function languageOf(text: string | undefined): string | undefined {
  const lang = text?.trim() || undefined;
  if (lang === undefined || /^[a-z]{1,8}([-_][a-z0-9]{1,8})*$/i.test(lang)) return lang;
  return fail("XTDE0030", `lang is "${lang}", but must be a language code such as "en".`);
}

/** The name that a stylesheet gives as a string, as it does for a key. `code` is the error for a bad one. */
export function resolveName(text: string, namespaces: Namespaces, code: string, defaultUri = ""): QName {
  const expanded = text.includes("{") && parseExpandedName(text);
  if (expanded) return expanded;
  const [prefix, local] = splitName(text) ?? fail(code, `"${text}" is not a QName.`);
  const uri = prefix === "" ? defaultUri : namespaces.uriOf(prefix);
  return qname(local, uri ?? fail(code, `the prefix of "${text}" is not declared.`), prefix);
}
