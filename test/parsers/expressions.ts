// XPath that pays no heed to types, so that each operator and function meets each kind of value.
import fc from "fast-check";
import type { FunctionDefinition } from "../../dist/engine/xpath/functions/definition.js";
import { parseSignature } from "../../dist/engine/xpath/check/signature.js";
import { XPATH_2 } from "../engine/xslt/differential/expressions.js";
import type { Grammar } from "../support/grammar.js";
import { damaged, kind, list, sentences } from "./inputs.js";

const VALUES = {
  number: `0  1  -1  2  0.5  -0e0  1e308  1e-320  (0e0 div 0)  (1e0 div 0)  (-1e0 div 0)  9007199254740993
    -99999999999999999999999  123456789012345678901234567890.5  xs:float(1.5)  xs:byte(7)  55296  1114112`,
  text: `''  'a'  ' a b '  '😀'  '1'  '%'  '\\'  '$1'  '('  '\`\${a}'  '__proto__'  'constructor'  'p:a'  'xs:a'  'NFC'  'en'  'i'
    '[Y]'  '#.0'  'yyyy-MM'  '2000-02-29'  '2000-02-29T01:02:03Z'  'P1D'  'http://[/'  xs:untypedAtomic('1')  xs:anyURI('a')`,
  date: "xs:date('2000-02-29')  xs:date('-0001-01-01+14:00')  xs:date('999999999-12-31')",
  dateTime: "xs:dateTime('2000-12-31T24:00:00Z')  xs:dateTime('-280000-01-01T00:00:00.000001')",
  time: "xs:time('23:59:59.999')  xs:time('00:00:00-14:00')",
  duration: `xs:dayTimeDuration('PT0S')  xs:dayTimeDuration('-PT1H')  xs:dayTimeDuration('P99999999999999999999D')
    xs:yearMonthDuration('P0M')  xs:yearMonthDuration('P999999999999Y')  xs:duration('P1Y1D')`,
  node: ".  (/)  ..  *  //@id  (//@id)[1]  (//text())[1]  namespace::*[1]  //none  //book",
  other:
    "()  (1, 'a')  (1 to 3)  true()  xs:QName('xs:a')  xs:hexBinary('00')  xs:gMonthDay('--02-29')  position()  last()",
};

const UNTYPED: Grammar = {
  ...Object.fromEntries(
    Object.entries(VALUES).map(([name, values]) => [`a_${name}`, kind(values, `${values}  «any»`)]),
  ),
  operator: kind(`+  -  *  div  idiv  mod  =  !=  <  >=  eq  lt  is  <<  and  or  |  except  intersect  ,  /  //`),
  type: kind(`string  integer  decimal  double  float  boolean  date  dateTime  time  duration  dayTimeDuration  gYear
    yearMonthDuration  QName  anyURI  base64Binary  untypedAtomic  unsignedByte  NCName`),
  types: kind("xs:«type»  xs:«type»?  xs:«type»+  item()*  node()  element(a)?  attribute()*  empty-sequence()"),
  value: { leaves: Object.values(VALUES).flatMap(list) },
  any: kind(
    "«value»",
    `«value»  «call»  «call»  («any» «operator» «any»)  («value» «operator» «value»)  (-«any»)  («any»)[«any»]  xs:«type»(«any»)
    («any» castable as xs:«type»?)  («any» instance of «types»)  («any» treat as «types»)  count(«any» to «any»)
    (if («any») then «any» else «any»)  (for $v in «any» return ($v «operator» «any»))  (some $v in «any» satisfies «any»)`,
  ),
};

const BUILT_IN = "boolean  not  exists  empty  count  data  string  number  sum";

function callsOf({ signature, implied }: FunctionDefinition, prefix: string): string[] {
  const { parameters, fewest } = parseSignature(signature, implied !== undefined);
  const types = signature.slice(signature.indexOf("(") + 1).split(",");
  const kinds = {
    dateTime: /dateTime/,
    date: /date/,
    time: /time/,
    duration: /uration/,
    node: /node|element/,
    text: /string/,
    number: /int|double|numeric/,
  };
  const args = parameters.map((_, index) => {
    const found = Object.entries(kinds).find(([, pattern]) => pattern.test(types[index].split(") as ")[0]));
    return found ? `«a_${found[0]}»` : "«any»";
  });
  const name = prefix + signature.split("(")[0];
  return [fewest, args.length].map((count) => `${name}(${args.slice(0, count).join(", ")})`);
}

/** Valid, ill-typed and damaged expressions that call these functions, which are listed by prefix. */
export function expressions(functions: Record<string, readonly FunctionDefinition[]>): fc.Arbitrary<string> {
  const calls = Object.entries(functions).flatMap(([prefix, all]) => all.flatMap((each) => callsOf(each, prefix)));
  const builtIn = [...list(BUILT_IN).map((name) => `${name}(«any»)`), "concat(«any», «any»)"];
  const grammar = { ...UNTYPED, call: { leaves: [...calls, ...builtIn] } };
  return fc.oneof(
    sentences(grammar, "«call»"),
    sentences(grammar, "«any»"),
    damaged(fc.oneof(sentences(grammar, "«any»"), sentences(XPATH_2, "«values»"), sentences(XPATH_2, "«boolean»"))),
  );
}
