import { fail } from "../../xpath/error.js";

/** The value of a lang attribute; undefined if it is empty. */
export function languageOf(text: string | undefined): string | undefined {
  const lang = text?.trim() || undefined;
  if (lang === undefined || /^[a-z]{1,8}([-_][a-z0-9]{1,8})*$/i.test(lang)) return lang;
  return fail("XTDE0030", `lang is "${lang}", but must be a language code such as "en".`);
}
