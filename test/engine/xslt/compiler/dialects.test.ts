import { describe, expect, it } from "vitest";
import { result, root, value } from "./fixtures.js";

const inBoth = (declarations, xml?, files?) =>
  Promise.all(["xalan", "saxon"].map((dialect) => result(declarations, xml, { dialect, files })));

describe("Xalan and Saxon", () => {
  it("differ over a fragment in document(): the whole document, or the element with that ID", async () => {
    const files = { "xsl/b.xml": '<!DOCTYPE d [<!ATTLIST s id ID #IMPLIED>]><d><s id="x"><t/></s></d>' };
    const names = value("concat(name(document('b.xml#x')/*), '|', name(document('b.xml#none')/*))");
    expect(await inBoth(root(names), "<doc/>", files)).toEqual(["d|d", "t|"]);
  });

  it("differ over whether exsl:object-type() knows a result tree fragment", async () => {
    const types = ["$tree", "$passed", "e:node-set($tree)", "e:node-set($tree)/a/..", "/"].map((select) =>
      value(`e:object-type(${select})`),
    );
    const declarations = `<xsl:template match="/" xmlns:e="http://exslt.org/common">
      <xsl:variable name="tree"><a/></xsl:variable><xsl:variable name="passed" select="$tree"/>${types.join(",")}
    </xsl:template>`;
    const others = "node-set,node-set,node-set";
    expect(await inBoth(declarations)).toEqual([`RTF,RTF,${others}`, `node-set,node-set,${others}`]);
  });
});

describe("traditional numbering", () => {
  const numbers = (format, values) =>
    root(values.map((each) => `<xsl:number value="${each}" format="${format}" letter-value="traditional"/>`).join(","));

  it.each([
    ["α", "ϛ,ια,ρα,ϙβτμε"],
    ["а", "з,їа,ра,ϙвтме"],
    ["ა", "ვ,ია,რა,ცტმე"],
    ["一", "六,十一,一百零一,二千三百四十五"],
    ["壹", "陸,拾壹,壹佰零壹,貳仟參佰肆拾伍"],
    ["イ", "六,十一,一百一,二千三百四十五"],
  ])("from %s is Xalan's", async (format, expected) => {
    expect(await result(numbers(format, [6, 11, 101, 2345]), "<doc/>", { dialect: "xalan" })).toBe(expected);
  });

  it("is the alphabet in Saxon's dialect", async () => {
    expect(await inBoth(numbers("α", [11]))).toEqual(["ια", "λ"]);
  });
});
