import { describe, expect, it } from "vitest";
import { ILL_FORMED, items } from "./compare.js";

describe("the comparison of answers", () => {
  it.each([
    ["xml", '<a:x xmlns:a="u" p="1" q="2"> t </a:x>', '<x xmlns="u" q="2" p="1"><![CDATA[t]]></x>'],
    ["html", '<P>&eacute;<br/><input checked="checked"></P>', '<meta charset="x"><p>\né<br><input checked></p>'],
  ])("takes two spellings of the same %s as equal", (mode, one, other) => {
    expect(items(one, mode)).toEqual(items(other, mode));
  });

  it.each([
    ["xml", '<x xmlns="u"/>', "<x/>"],
    ["xml", '<!DOCTYPE x SYSTEM "a"><x/>', '<!DOCTYPE x SYSTEM "b"><x/>'],
    ["xml", "<x><!--a--></x>", "<x/>"],
    ["xml-exact", "<x> </x>", "<x/>"],
    ["html", "<p>a</p>", "<p>a"],
    ["html", "<script>a<b</script>", "<script>a&lt;b</script>"],
  ])("tells apart, as %s, %s and %s", (mode, one, other) => {
    expect(items(one, mode)).not.toEqual(items(other, mode));
  });

  it("marks XML that is not well-formed", () => {
    expect(items("<a><b></a>", "xml").at(-1)).toContain(ILL_FORMED);
  });
});
