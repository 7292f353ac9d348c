import { decodeHTMLStrict } from "entities/decode";

/** Gives the characters that a name stands for, if the set has the name. */
export type CharacterSet = (name: string) => string | undefined;

/** HTML's table holds XHTML's names and nearly all of ISO 8879's. */
export const htmlCharacter: CharacterSet = (name) => {
  const reference = `&${name};`;
  const decoded = decodeHTMLStrict(reference);
  return decoded === reference ? undefined : decoded;
};

/** HTML has since moved the angle brackets. */
const ANGLE_BRACKETS = new Map([
  ["lang", "\u2329"],
  ["rang", "\u232A"],
]);

export const xhtmlCharacter: CharacterSet = (name) => ANGLE_BRACKETS.get(name) ?? htmlCharacter(name);

/** The ISO names that HTML spells differently or gives to another character. */
const HTML_NAMES = new Map(
  Object.entries({
    ang90: "angrt",
    circ: "Hat",
    cupre: "prcue",
    darr2: "ddarr",
    dlarr: "swarr",
    drarr: "searr",
    epsis: "straightepsilon",
    gsdot: "gtdot",
    larr2: "llarr",
    ldot: "ltdot",
    lrarr2: "lrarr",
    lrhar2: "lrhar",
    phis: "straightphi",
    rarr2: "rrarr",
    rlarr2: "rlarr",
    rlhar2: "rlhar",
    samalg: "coprod",
    sbsol: "ssetmn",
    thetas: "theta",
    uarr2: "uuarr",
    vprime: "prime",
  }),
);

/** ISOgrk1 and ISOgrk2 spell a letter in Latin, then its accents, then "gr". These are in Unicode's order. */
const GREEK_LETTERS = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh".split(" ");
const GREEK_NAME = /^(\w{1,2}?)(ac|di|dia)?gr$/;
const GREEK_ACCENTS: Readonly<Record<string, string>> = { ac: "\u0301", di: "\u0308", dia: "\u0308\u0301" };
const SMALL_ALPHA = 0x3b1;

function greekCharacter(name: string): string | undefined {
  const [, latin = "", accents = ""] = GREEK_NAME.exec(name) ?? [];
  const index = GREEK_LETTERS.indexOf(latin.toLowerCase());
  if (index < 0) return undefined;
  const small = String.fromCharCode(SMALL_ALPHA + index);
  const letter = latin === latin.toLowerCase() ? small : small.toUpperCase();
  return (letter + (GREEK_ACCENTS[accents] ?? "")).normalize();
}

export const isoCharacter: CharacterSet = (name) => {
  // ISOgrk4 has the bold forms of ISOgrk3, for which the plain letters stand.
  const plain = name.replace(/^b\./, "");
  return xhtmlCharacter(HTML_NAMES.get(plain) ?? plain) ?? greekCharacter(name);
};
