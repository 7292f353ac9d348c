import { LRUCache } from "lru-cache";
import { orderByRules } from "./collation-rules.js";
import { CODEPOINT_COLLATION, FN_NAMESPACE, type StaticContext } from "./context.js";
import { fail } from "./error.js";
import { withJavaSymbols } from "./java-symbols.js";
import { compareCodePoints } from "./values/compare.js";

export type CompareText = (a: string, b: string) => number;

export interface Collation {
  /** Absent for the order of code points. */
  readonly compare?: CompareText;
  /** Present where the order is that of the code points of folded text. Folding keeps the length. */
  readonly fold?: (text: string) => string;
  /** Runs of digits count as numbers, so one text cannot be looked for in another. */
  readonly isNumeric?: boolean;
}

/** The attributes of xsl:sort and saxon:collation, and the parameters of Saxon's collation URIs, as they are written. */
export interface CollationOptions {
  readonly lang?: string;
  /** upper-first or lower-first. */
  readonly caseOrder?: string;
  /** primary, secondary, tertiary or identical. */
  readonly strength?: string;
  /** These are "yes" or "no". */
  readonly ignoreCase?: string;
  readonly ignoreModifiers?: string;
  /** yes, no or codepoint. */
  readonly alphanumeric?: string;
  /** none, standard or full. */
  readonly decomposition?: string;
  /** As Java's RuleBasedCollator takes them. They replace the language. */
  readonly rules?: string;
}

const HTML_COLLATION = `${FN_NAMESPACE}/collation/html-ascii-case-insensitive`;
const UCA_COLLATION = "http://www.w3.org/2013/collation/UCA";
const SAXON_COLLATION = "http://saxon.sf.net/collation";

const CODE_POINTS: Collation = {};

/** Bounded, since a URI or a language may come from a request. */
const collations = new LRUCache<string, Collation>({ max: 200 });

function remembered<Made extends Collation | undefined>(key: string, make: () => Made): Collation | Made {
  const known = collations.get(key);
  if (known) return known;
  const made = make();
  collations.set(key, made);
  return made;
}

export function collationNamed(uri: string, baseUri?: string): Collation | undefined {
  if (uri === CODEPOINT_COLLATION) return CODE_POINTS;
  const named = remembered(uri, () => readCollationUri(uri));
  if (named || URL.canParse(uri) || !URL.canParse(uri, baseUri)) return named;
  return collationNamed(new URL(uri, baseUri).href);
}

/** The collation that an argument or an attribute names, or else the default one. */
export function collationIn(statics: StaticContext, uri = statics.defaultCollation, errorCode = "FOCH0002"): Collation {
  if (uri === CODEPOINT_COLLATION) return CODE_POINTS;
  const collation = collationNamed(statics.collations?.get(uri) ?? uri, statics.baseUri);
  return collation ?? fail(errorCode, `"${uri}" is not a known collation.`);
}

/** The order of a dictionary, as Xalan and Saxon have it from Java. */
export function collationFor(options: CollationOptions): Collation {
  return remembered(` ${JSON.stringify(options)}`, () => dictionaryCollation(options));
}

/**
 * Makes a function that gives one and the same string for all texts that the collation holds equal, for use as the key
 * of a Map. Intl has no sort keys, so it is the first such text, found by bisection.
 */
export function collationKeys({ compare, fold }: Collation): (text: string) => string {
  if (fold || !compare) return fold ?? ((text) => text);
  const sorted: string[] = [];
  return (text) => {
    const { index, isFound } = placeAmong(sorted, text, compare);
    if (!isFound) sorted.splice(index, 0, text);
    return sorted[index];
  };
}

/** Where the text's equal is, or else where the text belongs. */
export function placeAmong(
  sorted: readonly string[],
  text: string,
  compare: CompareText,
): { index: number; isFound: boolean } {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >>> 1;
    const order = compare(text, sorted[middle]);
    if (order === 0) return { index: middle, isFound: true };
    if (order < 0) high = middle;
    else low = middle + 1;
  }
  return { index: low, isFound: false };
}

function readCollationUri(uri: string): Collation | undefined {
  if (uri === HTML_COLLATION)
    return { compare: (a, b) => compareCodePoints(foldAscii(a), foldAscii(b)), fold: foldAscii };
  const [family, query = ""] = uri.split("?");
  const parameters = Object.fromEntries(new URLSearchParams(query.replaceAll(";", "&")));
  if (family === UCA_COLLATION) return ucaCollation(parameters);
  if (family !== SAXON_COLLATION) return undefined;
  if (parameters.class) return classCollation(parameters.class);
  return dictionaryCollation({
    ...parameters,
    caseOrder: parameters["case-order"],
    ignoreCase: parameters["ignore-case"],
    ignoreModifiers: parameters["ignore-modifiers"],
  });
}

function classCollation(name: string): Collation {
  if (/^net\.sf\.saxon\..*\.CodepointCollator$/.test(name)) return CODE_POINTS;
  return fail("FOCH0002", `the collation is the Java class ${name}, which cannot run here. Give its order as rules.`);
}

function foldAscii(text: string): string {
  return text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
}

/** The values of F&O 3.1, 5.3.3, that Intl can honour. */
const UCA_PARAMETERS: ReadonlyMap<string, RegExp> = new Map([
  ["fallback", /^(?:yes|no)$/],
  ["lang", /^[a-z]{2,3}(?:-\w+)*$/i],
  ["strength", /^(?:primary|secondary|tertiary|quaternary|identical|[1-5])$/],
  ["alternate", /^(?:non-ignorable|shifted|blanked)$/],
  ["maxVariable", /^punct$/],
  ["backwards", /^(?:yes|no)$/],
  ["normalization", /^(?:yes|no)$/],
  ["caseLevel", /^(?:yes|no)$/],
  ["caseFirst", /^(?:upper|lower)$/],
  ["numeric", /^(?:yes|no)$/],
]);

const STRENGTHS = ["primary", "secondary", "tertiary", "quaternary", "identical"];

/** From 1 to 5. */
function levelOf(strength = "tertiary"): number {
  return STRENGTHS.indexOf(strength) + 1 || Number(strength) || 3;
}

function sensitivityAt(level: number): Intl.CollatorOptions["sensitivity"] {
  if (level === 1) return "base";
  return level === 2 ? "accent" : "variant";
}

function ucaCollation(parameters: Readonly<Record<string, string>>): Collation | undefined {
  const given = Object.entries(parameters);
  const honoured = given.filter(([name, value]) => UCA_PARAMETERS.get(name)?.test(value));
  if (parameters.fallback === "no" && honoured.length < given.length) return undefined;
  const { lang, strength, alternate, backwards, caseLevel, caseFirst, numeric } = Object.fromEntries(honoured);
  const level = levelOf(strength);
  const options: Intl.CollatorOptions = {
    caseFirst: caseFirst as Intl.CollatorOptions["caseFirst"],
    numeric: numeric === "yes",
    ignorePunctuation: alternate === "shifted" || alternate === "blanked",
  };
  const by = (sensitivity: Intl.CollatorOptions["sensitivity"], locale = lang) =>
    intlOrder(locale, { ...options, sensitivity });
  const orders = [by(sensitivityAt(level))];
  // Intl reads accents from the end only for Canadian French.
  if (level >= 2 && backwards === "yes") orders.unshift(by("base"), by("accent", "fr-CA"));
  if (level <= 2 && caseLevel === "yes") orders.push(by("case"));
  if (level >= 4 && alternate === "shifted") orders.push(intlOrder(lang, { ...options, ignorePunctuation: false }));
  if (level === 5) orders.push(compareDecomposed);
  return { compare: orders.reduce(thenBy), isNumeric: options.numeric };
}

function dictionaryCollation(options: CollationOptions): Collation {
  const { alphanumeric, decomposition } = options;
  if (alphanumeric === "codepoint") return { compare: withNumbers(compareCodePoints), isNumeric: true };
  const order = letterOrder(options);
  const compare: CompareText =
    decomposition === "full" ? (a, b) => order(a.normalize("NFKD"), b.normalize("NFKD")) : order;
  return alphanumeric === "yes" ? { compare: withNumbers(compare), isNumeric: true } : { compare };
}

function letterOrder({ lang, rules, caseOrder, strength, ignoreCase, ignoreModifiers }: CollationOptions): CompareText {
  const ignoring = ignoreModifiers === "yes" ? "primary" : ignoreCase === "yes" ? "secondary" : undefined;
  const isCaseOrdered = caseOrder === "upper-first" || caseOrder === "lower-first";
  // In Saxon, an order of cases overrules the strength, and the strength overrules the rest.
  const level = isCaseOrdered ? 3 : levelOf(strength ?? ignoring);
  const caseFirst = caseOrder === "upper-first" ? "upper" : "lower";
  let order: CompareText;
  if (rules === undefined) order = withJavaSymbols(intlOrder(lang, { sensitivity: sensitivityAt(level), caseFirst }));
  else if (isCaseOrdered) order = thenBy(orderByRules(rules, 2), byCase(caseFirst));
  else order = orderByRules(rules, level);
  return level === 5 ? thenBy(order, compareDecomposed) : order;
}

/** By the first letter that differs. */
function byCase(first: "upper" | "lower"): CompareText {
  const casesOf = (text: string) =>
    Array.from(text.match(/\p{L}/gu) ?? [], (letter) => Number(/\p{Lu}/u.test(letter) !== (first === "upper"))).join(
      "",
    );
  return (a, b) => compareCodePoints(casesOf(a), casesOf(b));
}

/** Compares runs of digits as numbers, and what lies between them as text. */
function withNumbers(compare: CompareText): CompareText {
  return (a, b) => {
    const [one, other] = [a.split(/(\d+)/), b.split(/(\d+)/)];
    for (let at = 0; at < Math.min(one.length, other.length); at++) {
      const order = at % 2 ? Math.sign(Number(BigInt(one[at]) - BigInt(other[at]))) : compare(one[at], other[at]);
      if (order !== 0) return order;
    }
    return Math.sign(one.length - other.length);
  };
}

/** The order never depends on the machine's locale: an unknown language sorts as English does. */
function intlOrder(lang: string | undefined, options: Intl.CollatorOptions): CompareText {
  let collator: Intl.Collator;
  try {
    collator = new Intl.Collator([lang || "en", "en"], options);
  } catch {
    collator = new Intl.Collator("en", options);
  }
  return collator.compare.bind(collator);
}

function thenBy(first: CompareText, second: CompareText): CompareText {
  return (a, b) => first(a, b) || second(a, b);
}

function compareDecomposed(a: string, b: string): number {
  return compareCodePoints(a.normalize("NFD"), b.normalize("NFD"));
}
