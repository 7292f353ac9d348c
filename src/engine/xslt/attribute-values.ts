import { fail } from "../xpath/error.js";

// Attributes that are checked when the stylesheet is read if they are fixed, and otherwise when it runs.

/** The value of a lang attribute; undefined if it is empty. */
export function languageOf(text: string | undefined): string | undefined {
  const lang = text?.trim() || undefined;
  if (lang === undefined || /^[a-z]{1,8}([-_][a-z0-9]{1,8})*$/i.test(lang)) return lang;
  return fail("XTDE0030", `lang is "${lang}", but must be a language code such as "en".`);
}

export function startsIn(startAt: string, code = "XTDE0030"): bigint[] {
  const tokens = startAt.trim().split(/\s+/);
  if (tokens.every((token) => /^-?\d+$/.test(token))) return tokens.map(BigInt);
  return fail(code, `start-at is "${startAt}", but must be one or more integers.`);
}
