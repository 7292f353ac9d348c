// What the XPath processor claims to be, in the words of the catalog's dependencies. Nothing else selects cases.

/** By kind of dependency, the values that are met. Of a dependency's several values, one is enough. */
const CLAIMS = {
  spec: ["XP20+", "XP30+", "XP31", "XP31+"],
  feature: [
    "advanced-uca-fallback",
    "arbitraryPrecisionDecimal",
    "collection-stability",
    "fn-transform-XSLT",
    "fn-transform-XSLT30",
    "higherOrderFunctions",
    "infoset-dtd",
    "namespace-axis",
    "non_unicode_codepoint_collation",
    "olson-timezone",
    "serialization",
    "simple-uca-fallback",
    "xpath-1.0-compatibility",
  ],
  calendar: ["AD", "ISO"],
  "default-language": ["en"],
  "format-integer-sequence": ["Α", "α", "①", "⑴", "⒈", "一", "١"],
  language: ["de", "en"],
  limits: ["year_lt_0"],
  "unicode-normalization-form": ["NFD", "NFKC", "NFKD"],
  "unicode-version": [process.versions.unicode],
  "xml-version": ["1.0", "1.0:5+"],
  "xsd-version": ["1.1"],
};

const isClaimed = ({ kind, value }) => value.split(" ").some((each) => CLAIMS[kind]?.includes(each));

/** The first dependency that rules a case out, if one does. Those of the kinds in `waived` rule out nothing. */
export function unmetDependency({ dependencies }, waived = []) {
  return dependencies
    .toSorted((a, b) => Number(b.kind === "spec") - Number(a.kind === "spec"))
    .find((each) => !waived.includes(each.kind) && isClaimed(each) !== each.wanted);
}
