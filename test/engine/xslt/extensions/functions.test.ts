import { describe, expect, it, vi } from "vitest";
import { XALAN } from "../../../../src/engine/dialect.js";
import { TreeBuilder } from "../../../../src/engine/xml/builder.js";
import { qname } from "../../../../src/engine/xml/names.js";
import { Namespaces } from "../../../../src/engine/xml/namespaces.js";
import { XmlNode } from "../../../../src/engine/xml/node.js";
import { compileXPath } from "../../../../src/engine/xpath/index.js";
import { stringValueOf1 } from "../../../../src/engine/xpath/runtime/items.js";
import { extensionFunctions } from "../../../../src/engine/xslt/extensions/index.js";

const namespaces = Namespaces.of([
  ["exsl", "http://exslt.org/common"],
  ["str", "http://exslt.org/strings"],
  ["set", "http://exslt.org/sets"],
  ["math", "http://exslt.org/math"],
  ["date", "http://exslt.org/dates-and-times"],
  ["xalan", "http://xml.apache.org/xalan"],
  ["saxon", "http://saxon.sf.net/"],
]);

/** <n id="a">3</n><n id="b">9</n> and so on. */
function numbers() {
  const builder = new TreeBuilder("file:///numbers.xml");
  for (const [id, value] of Object.entries({ a: 3, b: 9, c: 3, d: -2, e: 9 })) {
    builder.startElement(qname("n"));
    builder.attribute(qname("id"), id);
    builder.text(String(value));
    builder.endElement();
  }
  return new XmlNode(builder.finish());
}

/** Without `dynamic`, reading the clock is an error. */
function evaluate(expression, dynamic) {
  const run = compileXPath(expression, { namespaces, functions: extensionFunctions, dialect: XALAN });
  return run(numbers(), { dynamic }).map(stringValueOf1).join("|");
}

const EXAMPLES = {
  "EXSLT common": [
    ["exsl:node-set(/)/n[2]", "9"],
    ["exsl:node-set(1 + 1)/self::text()", "2"],
    ["for $x in (1, 'a', true(), n[1]) return exsl:object-type($x)", "number|string|boolean|node-set"],
  ],
  "EXSLT strings": [
    ["str:tokenize('oak, ash,,elm', ', ')/self::token", "oak|ash|elm"],
    ["str:tokenize(' a  b '), str:tokenize('c😀', '')", "a|b|c|😀"],
    ["str:split('a,,b,', ','), str:split('c d')", "a||b|c|d"],
    ["str:concat(n)", "393-29"],
    ["str:padding(5, '-='), str:padding(2), str:padding(-1)", "-=-=-|  |"],
    ["for $side in ('left', 'center', 'right') return str:align('ab', '.....', $side)", "ab...|.ab..|...ab"],
    ["str:replace('a ab b', ('a', 'ab', 'b'), ('b', n[2]))/concat(name(), ':', .)", ":b |n:9|: "],
    ["str:encode-uri('a/é %20%', false()), str:encode-uri('a/é', true(), 'iso-8859-1')", "a/%C3%A9%20%20%25|a%2F%E9"],
    ["str:decode-uri('a%2F%C3%A9%'), str:decode-uri('%E9', 'no-such')", "a/é%|"],
  ],
  "EXSLT sets": [
    ["set:distinct(n)/@id", "a|b|d"],
    ["set:difference(n, n[. = 3])/@id", "b|d|e"],
    ["set:intersection(n[. > 0], n[position() > 2])/@id", "c|e"],
    ["set:leading(n, n[3])/@id, set:trailing(n, n[3])/@id", "a|b|d|e"],
    ["count(set:leading(n, none)), count(set:trailing(n, /))", "5|0"],
    ["set:has-same-node(n[. = 9], n[2]), set:has-same-node(n[1], n[3])", "true|false"],
  ],
  "EXSLT math": [
    ["math:min(n), math:max(n), math:max(none), math:max(n | n/@id)", "-2|9|NaN|NaN"],
    ["math:highest(n)/@id, math:lowest(n)/@id", "b|e|d"],
    ["math:abs(n[4]), math:sqrt('81'), math:power(2, 10), math:constant('PI', 4)", "2|9|1024|3.14"],
  ],
  "EXSLT dates": [
    ["date:year('-0044-03-15'), date:month-in-year('--05--'), date:day-in-month('---07')", "-44|5|7"],
    ["date:day-name('2004-02-29'), date:month-abbreviation('2004-02'), date:day-in-week('2004-02-29')", "Sunday|Feb|1"],
    ["date:day-in-year('2004-02-29'), date:leap-year('2004'), date:leap-year('1900')", "60|true|false"],
    ["date:day-in-month('2004-02-30'), date:hour-in-day('2004-02-29'), date:date(none)", "NaN|NaN|"],
    ["date:date('2004-2-3 13:45:10'), date:time('2004-02-29T13:45:10.5+02:00')", "2004-02-03|13:45:10+02:00"],
    ["date:format-date('2004-02-29T23:45:10-05:00', 'dd.MM.yy HH:mm z')", "29.02.04 23:45 GMT-05:00"],
    ["date:format-date('2004-07', 'd/M HH'), date:format-date('13:45:10', 'yyyy-HH')", "1/7 00|-13"],
    ["date:parse-date('29/2/2004', 'd/M/yyyy'), date:parse-date('1:05 +0100', 'H:mm Z')", "2004-02-29|01:05:00+01:00"],
    ["date:add('2004-01-31', 'P1M'), date:add('2004', '-PT1S')", "2004-02-29|2003-12-31T23:59:59"],
    ["date:difference('2004-01-01', '2004-03-01T10:00:00'), date:difference('2004-03', '2003-01')", "P60D|-P1Y2M"],
    ["date:add-duration('PT23H', 'PT90M'), date:sum(('P1M', '-P1D'))", "P1DT30M|"],
    ["date:seconds('1970-01-02T01:00:00+01:00'), date:seconds('P1Y'), date:duration(3661.5)", "86400|NaN|PT1H1M1.5S"],
  ],
  "Xalan's and Saxon's functions": [
    ["xalan:tokenize('x;y', ';')/self::text()", "x|y"],
    ["xalan:distinct(xalan:nodeset(/)/n)", "3|9|-2"],
    ["xalan:hasSameNodes(n[. = 3], n[1] | n[3]), xalan:hasSameNodes(n, n[1])", "true|false"],
    ["saxon:system-id(), saxon:line-number(n)", "file:///numbers.xml|-1"],
  ],
};

describe.each(Object.entries(EXAMPLES))("%s", (_, examples) => {
  it.each(examples)("%s gives %s", (expression, expected) => {
    expect(evaluate(expression)).toBe(expected);
  });
});

describe("extension functions", () => {
  it("take the time from the context", () => {
    const dynamic = { now: () => Date.parse("2004-06-15T12:00:00.250Z") };
    expect(evaluate("date:year(), date:seconds(), date:seconds(date:date-time())", dynamic)).toBe(
      "2004|1087300800|1087300800",
    );
  });

  it("keep a page with a random number out of the cache", () => {
    const now = vi.fn(() => 0);
    expect(evaluate("math:random() < 1", { now })).toBe("true");
    expect(now).toHaveBeenCalled();
  });

  it("name the fault in a date pattern", () => {
    expect(() => evaluate("date:format-date('2004-02-29', 'd of M')")).toThrow('"o" means nothing');
  });
});
