import { describe, expect, it } from "vitest";
import { textOf } from "../../../dist/features/search/text.js";
import { parseXml } from "../../../dist/engine/xml/parse.js";

describe("the text of a document", () => {
  it.each([
    ["<d><p>one</p><p>two</p></d>", "one two"],
    ["<person><vorname>Ada</vorname><name>King</name></person>", "Ada King"],
    ["<row><a>one</a><b>two</b></row>", "one two"],
    ["<li>one<ul><li>two</li></ul>three<br/>four</li>", "one two three four"],
    ["<para>word<footnote><para>note</para></footnote></para>", "word note"],
    ["<liste>Take:<teil>one</teil><teil>two</teil></liste>", "Take: one two"],
    ['<d><section title="Heading">text<img alt="a moth"/></section></d>', "Heading text a moth"],
  ])("parts the blocks of %s", (xml, text) => {
    expect(textOf(parseXml(xml)).text).toBe(text);
  });

  it.each([
    "<p>un<em>like</em>ly</p>",
    "<p><b>un</b><i>like<b>ly</b></i></p>",
    "<absatz>un<fett>like</fett>ly</absatz>",
    "<absatz><initiale>u</initiale>nlikely</absatz>",
    "<p>un<!-- no -->like<?pi no?>l<![CDATA[y]]></p>",
    "<p>un&#173;likely</p>",
    "<html><body><script>no()</script><p>unlikely</p></body></html>",
  ])("is one word in %s", (xml) => {
    expect(textOf(parseXml(xml)).text).toBe("unlikely");
  });

  it("has the first title with text for its title, and keeps later ones", () => {
    const xml = "<d><title/><h1>The\n <em>Luna</em></h1><s><title>Wings</title>green</s></d>";
    expect(textOf(parseXml(xml))).toEqual({ title: "The Luna", text: "Wings green" });
  });

  it("may lie at any depth", () => {
    expect(textOf(parseXml(`${"<d>".repeat(900)}deep${"</d>".repeat(900)}`)).text).toBe("deep");
  });
});
