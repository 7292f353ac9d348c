import fc from "fast-check";
import { expect, it } from "vitest";
import { expressionOf } from "../../../src/components/flow/jx/expressions.js";
import { Scope } from "../../../src/components/flow/jx/scope.js";
import { textOf } from "../../../src/components/flow/jx/values.js";
import { ImagoError } from "../../../src/base/errors.js";
import { Namespaces } from "../../../src/engine/xml/namespaces.js";

const DATA = { text: "tea", list: [1, null, { a: "b" }], map: { a: 2.5 }, day: new Date(0) };
const TOKENS = (
  "text list map day $text $list $map a 0 1.5 'x' '(' null . / // [ ] ( ) () , + - * ? : == < ! @ | " +
  ".constructor .__proto__ ['constructor'] .toString() .get( .split( .substring( size( count( getA( this"
).split(" ");

it("gives any expression a result that is no function, or a coded error", () => {
  const scope = new Scope(
    () => null,
    () => null,
  ).about(DATA);
  const tokens = fc.array(fc.constantFrom(...TOKENS, " and ", " empty ", " div "), { maxLength: 6 });
  const code = fc.oneof(fc.string(), ...[tokens, tokens].map((each) => each.map((words) => words.join(""))));
  const property = fc.property(fc.constantFrom("$", "#"), code, (sign, text) => {
    let value;
    try {
      value = expressionOf(`${sign}{${text}}`, Namespaces.NONE).value(scope);
    } catch (thrown) {
      expect(thrown).toBeInstanceOf(ImagoError);
      return;
    }
    expect(value).not.toBeTypeOf("function");
    expect(value).not.toBe(Object.prototype);
    expect(textOf(value)).toBeTypeOf("string");
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});
