import { describe, expect, it } from "vitest";
import { compiled, result, root, value } from "./fixtures.js";

const declared = (attributes, body) =>
  `<xsl:function name="f:f" ${attributes}><xsl:param name="n"/>${body}</xsl:function>`;

describe("functions that remember", () => {
  it.each([
    ['new-each-time="no"', "true"],
    ['cache="yes"', "true"],
    ['new-each-time="yes"', "false"],
    ["", "false"],
  ])("with %s, whether two calls give one node is %s", async (attributes, expected) => {
    expect(await result(declared(attributes, "<a/>") + root(value("f:f(1) is f:f(1)")))).toBe(expected);
  });

  it("tells apart arguments that are only equal, and starts afresh in each transformation", async () => {
    const all = "1, 1.0, 1e0, '1', xs:untypedAtomic('1'), 0e0, -0e0, doc, doc/@a, QName('u', 'a'), QName('v', 'a')";
    const body = `<xsl:for-each select="${all}, ${all}">${value("f:f(.)")}</xsl:for-each>`;
    const { run, messages } = await compiled(declared('cache="yes"', "<xsl:message/>") + root(body));
    run('<doc a="1"/>');
    expect(messages).toHaveLength(11);
    run('<doc a="1"/>');
    expect(messages).toHaveLength(22);
  });

  it.each([
    ["if ($n lt 2) then $n else f:f($n - 1) + f:f($n - 2)", "f:f(90)", "2880067194370816120"],
    ["if ($n eq 0) then 'end' else f:f($n - 1)", "f:f(30000), f:f(30000)", "end end"],
  ])("recurs as %s", async (select, calls, expected) => {
    const body = `<xsl:sequence select="${select}"/>`;
    expect(await result(declared('cache="yes"', body) + root(value(calls)))).toBe(expected);
  });
});
