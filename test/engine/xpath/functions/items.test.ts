import { describe, expect, it } from "vitest";
import { Namespaces } from "../../../../src/engine/xml/namespaces.js";
import { FN_NAMESPACE } from "../../../../src/engine/xpath/context.js";
import { evaluate } from "./evaluate.js";

const namespaces = Namespaces.of(["map", "array"].map((prefix) => [prefix, `${FN_NAMESPACE}/${prefix}`]));

function gives(table) {
  it.each(table)("%s gives %s", (expression, expected) => {
    expect(evaluate(expression, { namespaces, xml: "<a><b>2</b><b>1</b></a>" })).toBe(expected);
  });
}

describe("maps", () => {
  gives([
    ["map{'a': 1, 'b': (2, 3)}?b", "2|3"],
    ["map{'z': 1, 'a': 2} => map:put('m', 3) => map:put('z', 4) => map:keys()", "z|a|m"],
    ["(map{'z': 1, 'a': 2} => map:remove('z') => map:put('z', 3))?*", "2|3"],
    ["map{1: 'one'}?(1.0, 1e0, xs:float(1), xs:byte(1), '1')", "one|one|one|one"],
    ["map{0.1: 'decimal', 0.1e0: 'double', number('x'): 'NaN'}?(0.1, 0.1e0, 0e0 div 0)", "decimal|double|NaN"],
    ["map:size(map{9007199254740993: 1, 9007199254740992e0: 2})", "2"],
    ["map{xs:time('12:00:00Z'): 1}?(xs:time('13:00:00+01:00'), xs:time('12:00:00'))", "1"],
    ["map{'2': 'text'}(//b[1])", "text"],
    ["map{1: 1, 1.0: 2}", "XQDY0137"],
    ["map{(1, 2): 3}", "XPTY0004"],
    ["map:merge((map{1: 'a'}, map{1: 'b'}))?1", "a"],
    ["map:merge((1 to 3) ! map{1: .}, map{'duplicates': 'combine'})?1", "1|2|3"],
    ["map:merge((map{1: 'a'}, map{1: 'b'}), map{'duplicates': 'reject'})", "FOJS0003"],
    ["map:merge((map{3: 'a', 0: 'b'}, map{1: 'c', 2: 'd', 3: 'e', 4: 'f'}, map{2: 'g'}))?*", "a|b|c|d|f"],
    ["map:merge((map{2: 'a'}, map{1: 'b', 2: 'c', 3: 'd'}, map{2: 'e'}), map{'duplicates': 'combine'})?*", "a|c|e|b|d"],
    ["map:merge((), map{'duplicates': 'some'})", "FOJS0005"],
    ["map:find([map{'k': 1, 'm': map{'k': 2}}], 'k')?*", "1|2"],
    ["map:for-each(map{'a': 1, 'b': 2}, concat#2)", "a1|b2"],
    ["deep-equal(map{1: [2], 3: 4}, map{3: 4, 1: [2]})", "true"],
    ["data(map{})", "FOTY0013"],
    ["string(map{})", "FOTY0014"],
    ["boolean(map{})", "FORG0006"],
    ["1?a", "XPTY0004"],
  ]);
});

describe("arrays", () => {
  gives([
    ["array:size([(1, 2), ()]), array:size(array{(1, 2, 3), ()})", "2|3"],
    ["([1, 2], [3, 4])[?1 = 3]?2", "4"],
    ["[1, 2](3)", "FOAY0001"],
    ["[1, 2]?a", "XPTY0004"],
    ["sum([1, [2, //b]]), [3] + 1, [1, 2] = 2", "6|4|true"],
    ["[1, 2] + 1", "XPTY0004"],
    [
      "let $a := array:append([], 1) return (array:append($a, 2), array:append($a, 3), $a) ! string-join(?*)",
      "12|13|1",
    ],
    ["([1, 2, 3] => array:remove(2) => array:insert-before(3, 4) => array:put(1, 5) => array:reverse())?*", "4|3|5"],
    ["array:subarray([1, 2], 3)?*, array:tail([1, 2])?*", "2"],
    ["let $a := array:append([1, 2], 3) return (array:append(array:subarray($a, 2, 1), 4), $a)?*", "2|4|1|2|3"],
    ["array:subarray([1, 2], 1, -1)", "FOAY0002"],
    ["array:sort([(1, 2), 1, ()]) => array:for-each(count#1) => array:flatten()", "0|1|2"],
  ]);
});

describe("functions as values", () => {
  gives([
    ["(for $n in 1 to 3 return function($m) { $n * $m }) ! .(10)", "10|20|30"],
    ["(//b ! string#0) ! .()", "2|1"],
    ["function() { . }()", "XPDY0002"],
    ["function($n as xs:double) { $n instance of xs:double }(//b[1])", "true"],
    ["function() as xs:integer { 'a' }()", "XPTY0004"],
    ["substring(?, 2, ?)('abcd', 2)", "bc"],
    ["function-name(abs#1), function-arity(concat(?, 1, ?))", "fn:abs|2"],
    ["abs#1(1, 2)", "XPTY0004"],
    ["abs#2", "XPST0017"],
    ["function($f as function(xs:string) as item()) { $f(1) }(function($any) { $any })", "XPTY0004"],
    ["filter(1 to 3, map{1: true(), 2: false(), 3: true()})", "1|3"],
    ["fold-left(1 to 3, '', concat#2), fold-right(1 to 3, '.', concat#2)", "123|123."],
    ["for-each-pair(1 to 3, ('a', 'b'), concat#2)", "1a|2b"],
    ["sort(//b), sort((1, -3, 2), (), abs#1)", "1|2|1|2|-3"],
    ["sort((1, 'a'))", "XPTY0004"],
    ["apply(concat#3, ['a', 'b', 'c'])", "abc"],
    ["apply(abs#1, [])", "FOAP0001"],
    ["function-lookup(xs:QName('xs:' || 'integer'), 1)('7') + 1", "8"],
    ["//b/function-lookup(QName('http://www.w3.org/2005/xpath-functions', 'string'), 0)()", "2|1"],
    ["function-lookup(QName('urn:none', 'f'), 0)", ""],
    ["random-number-generator(1)?number = random-number-generator(1)?number", "true"],
    ["random-number-generator(1) ! (?number = ?next()?number)", "false"],
    ["random-number-generator(1)?permute(1 to 20) ! . => sort() => deep-equal(1 to 20)", "true"],
  ]);

  it("reads the clock for random numbers without a seed, which keeps a page out of the cache", () => {
    let reads = 0;
    const dynamic = { now: () => reads++ };
    evaluate("random-number-generator(1)?number", { dynamic });
    expect(reads).toBe(0);
    evaluate("random-number-generator()?number", { dynamic });
    expect(reads).toBe(1);
  });
});

describe("types", () => {
  gives([
    [
      "map{1: 'a'} instance of map(xs:integer, xs:string), map{1: 'a'} instance of map(xs:string, item())",
      "true|false",
    ],
    ["[1, ()] instance of array(xs:integer?), [1, ()] instance of array(xs:integer)", "true|false"],
    [
      "map{1: 2} instance of function(xs:int) as xs:integer?, map{1: 2} instance of function(xs:int) as item()",
      "true|false",
    ],
    ["abs#1 instance of function(xs:integer) as item()*, abs#1 instance of function(item()) as item()*", "true|false"],
    [
      "let $m := map:merge((1 to 99) ! map{.: .}) return ($m, map:put($m, 50, 'a'), $m) ! (. instance of map(xs:integer, xs:integer))",
      "true|false|true",
    ],
    [
      "let $a := array{'a', 1 to 99, 'z'} return ($a, array:subarray($a, 2, 99), array:tail($a)) ! (. instance of array(xs:integer))",
      "false|true|false",
    ],
    ["1.5 instance of xs:numeric, xs:numeric('1') instance of xs:double", "true|true"],
    ["xs:NMTOKENS(' a  b '), 'a 1' castable as xs:IDREFS, '' castable as xs:NMTOKENS", "a|b|false|false"],
    ["xs:dateTimeStamp('2000-01-01T00:00:00Z') eq xs:dateTime('2000-01-01T01:00:00+01:00')", "true"],
    ["xs:error(1)", "FORG0001"],
  ]);
});
