const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const ACCENTS = /[\u0300-\u036F]/g;
/** Letters that Unicode does not decompose. */
const PLAIN: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ħ: "h", ı: "i", ς: "σ" };
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");

/** The words of a text, without case or accents. */
export function wordsOf(text: string): string[] {
  const folded = text.normalize("NFKD").toLowerCase().replace(ACCENTS, "");
  return folded.replace(NOT_PLAIN, (letter) => PLAIN[letter]).match(WORD) ?? [];
}
