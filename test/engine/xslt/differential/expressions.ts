// Generates XPath expressions over source.xml that have a value in every processor.
import fc from "fast-check";
import { expand, type Grammar } from "../../../support/grammar.js";
import { stylesheet } from "../../../support/site.js";

const EXPRESSIONS = 250;
const DEPTH = 3;

const list = (text: string) => text.trim().split(/\s*[;\n]\s*/);

// Numbers stay multiples of small powers of two, which all processors print alike.
const XPATH_1: Grammar = {
  axis: {
    leaves: list(`child; descendant; descendant-or-self; parent; ancestor; ancestor-or-self; self
      following-sibling; preceding-sibling; following; preceding`),
  },
  // Only elements: xsltproc sorts other nodes out of document order.
  test: { leaves: list("*; *; *; *; book; title; author; shelf") },
  comparison: { leaves: list("=; !=; <; <=; >; >=") },
  place: { leaves: list("1; 2; 3; last(); last() - 1; position() > 1; position() < 3; position() mod 2 = 0") },
  elements: {
    leaves: list("«axis»::«test»; «axis»::«test»[«place»]; //book; //author; /library/shelf; .; ..; *"),
    forms: list(`«elements»/«axis»::«test»; «elements»/«axis»::«test»[«place»]; («elements»)[«place»]
      «elements»/«axis»::«test»[«boolean»]; «axis»::«test»[«boolean»][«place»]; «axis»::«test»[«place»][«boolean»]
      («elements» | «elements»); «elements»//*[«place»]; «elements»/@id/..`),
  },
  nodes: {
    leaves: list("@id; @year; //@year; «elements»"),
    forms: list("«elements»; «elements»/@id; «elements»/@year"),
  },
  one: { leaves: list(".; @id; title; («nodes»)[1]"), forms: list("(«nodes»)[1]; («nodes»)[last()]") },
  number: {
    leaves: list("1; 2; 7; 0.5; 2.25; count(*); position(); last()"),
    forms: list(`(«number» + «number»); («number» - «number»); («number» * 3); («number» div 4); count(«nodes»)
      string-length(«string»); sum(«elements»/@year); floor(«number»); ceiling(«number»); round(«number»)
      (count(«nodes») mod 3)`),
  },
  // Saxon 9.9 mistakes a substring() that starts at a fraction.
  whole: { leaves: list("1; 2; 3; position()"), forms: list("2; count(«nodes») + 1; last()") },
  string: {
    leaves: list("'a'; 'e'; ' '; ''; 'The'; 'b1'; name(); string(@id)"),
    forms: list(`string(«one»); name(«one»); local-name(«one»); concat(«string», «string»); normalize-space(«string»)
      substring(«string», «whole»); substring(«string», «whole», «whole»); substring-before(«string», «string»)
      substring-after(«string», «string»); translate(«string», 'aeb', 'AE'); string(«boolean»)`),
  },
  boolean: {
    leaves: list("true(); false(); boolean(@year); not(*); number(@year) > 1900; lang('fr')"),
    forms: list(`(«boolean» and «boolean»); («boolean» or «boolean»); not(«nodes»); boolean(«string»); boolean(«number»)
      («number» «comparison» «number»); («nodes» = «nodes»); («nodes» != «string»); («string» = «string»)
      not(«elements»/@year «comparison» 1900); contains(«string», «string»); starts-with(«string», «string»)`),
  },
};

const MORE_IN_XPATH_2: Record<string, string[]> = {
  elements: list(`(«elements» intersect «elements»); («elements» except «elements»); «elements»/(* | ..)
    (if («boolean») then «elements» else «elements»); reverse(«elements»)[«place»]; «elements»/(title, author)`),
  number: list(`count(«values»); sum(«integers»); abs(«number»); (count(«nodes») idiv 2); max((0, «integers»))
    round-half-to-even(«number», 1); count(distinct-values(«values»))`),
  string: list(`upper-case(«string»); string-join(for $v in «values» return string($v), '-'); encode-for-uri(«string»)
    replace(«string», '([aeiou])\\w', '$1$1'); codepoints-to-string(reverse(string-to-codepoints(«string»)))`),
  boolean: list(`(some $n in «nodes» satisfies $n[«boolean»]); (every $i in «integers» satisfies $i > «number»)
    («integers» «comparison» «integers»); empty(«values»); («values» instance of xs:integer+); ends-with(«string», «string»)
    exists(«elements»[. << «one»]); exists(«elements»[. is «one»]); matches(«string», '^[A-Z].*e'); («string» lt «string»)
    deep-equal(«values», «values»); («string» castable as xs:integer)`),
};

export const XPATH_2: Grammar = {
  ...XPATH_1,
  ...Object.fromEntries(
    Object.entries(MORE_IN_XPATH_2).map(([kind, more]) => [
      kind,
      { leaves: XPATH_1[kind].leaves, forms: [...(XPATH_1[kind].forms ?? []), ...more] },
    ]),
  ),
  test: { leaves: [...XPATH_1.test.leaves, ...list("node(); node(); node(); text(); comment(); element()")] },
  integers: {
    leaves: list("(1 to 5); (); (3, 1, 2); count(*)"),
    forms: list(`(«integers», «integers»); («integers»)[«place»]; (for $i in «integers» return $i * 2 - 3)
      «elements»/count(*); index-of(«integers», 2); (1 to count(«nodes») mod 6); «elements»/@year/xs:integer(.)`),
  },
  values: {
    leaves: list("«integers»; «string»"),
    forms: list(`«integers»; («values», «values»); reverse(«values»); subsequence(«values», «number», 3)
      remove(«values», 2); insert-before(«values», 2, «number»); tokenize(«string», '\\s+'); «nodes»/name()`),
  },
};

const escaped = (text: string) => text.replaceAll("<", "&lt;");

/** A stylesheet that evaluates many expressions, each at several elements. */
export function generatedStylesheet(version: "1.0" | "2.0", seed: number) {
  const grammar = version === "1.0" ? XPATH_1 : XPATH_2;
  const kinds = ["nodes", "number", "string", "boolean", ...(version === "1.0" ? [] : ["values"])];
  const choices = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: EXPRESSIONS * 200 }).values();
  const results = Array.from({ length: EXPRESSIONS }, (_, index) => {
    const kind = kinds[index % kinds.length];
    const expression = escaped(expand(grammar, `«${kind}»`, DEPTH, choices));
    // Adding zero turns a negative zero, which processors print differently, into zero.
    const select = kind === "number" ? `${expression} + 0` : expression;
    const instruction = kind === "nodes" ? "apply-templates mode='place'" : "value-of";
    return `<r of="${expression}"><xsl:for-each select="$foci"><xsl:${instruction} select="${select}"/>|</xsl:for-each></r>`;
  });
  return stylesheet(
    `<xsl:variable name="foci" select="//shelf[2] | //book[@id = 'b2' or @id = 'b5'] | (//author)[3]"/>
    <xsl:template match="/" xmlns:xs="http://www.w3.org/2001/XMLSchema"><results>${results.join("\n")}</results></xsl:template>
    <xsl:template match="/ | node() | @*" mode="place">
      <xsl:value-of select="concat(name(), count(ancestor::node()), '.', count(../preceding::node()), '.', count(preceding-sibling::node()), ' ')"/>
    </xsl:template>`,
    version,
  );
}
