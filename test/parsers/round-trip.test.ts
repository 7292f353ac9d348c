import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { qname } from "../../dist/engine/xml/names.js";
import { XmlNode } from "../../dist/engine/xml/node.js";
import { parseXml } from "../../dist/engine/xml/parse.js";
import { charsetNamed } from "../../dist/engine/xml/serialize/charset.js";
import { serializeXml } from "../../dist/engine/xml/serialize/index.js";
import { kind, list, sample, sentences } from "./inputs.js";

const DOCUMENTS = {
  letter: kind("a  a  a  a  a  a  a  a  é  я  海  𠀋"),
  literal: kind("«letter»  «letter»  .  >  ]  ?a  -a  '  &  \\  ~  ¥  \u0085x"),
  text: kind(
    `«letter»  &lt;  >a  &amp;  &quot;  '  ]]&gt;  &#93;  &#9;  &#10;  &#13;  &#13;&#10;  &#32;  &#133;  &#x2028;  &#xFEFF;  &#xFFFD;
    &#127;  €  ¥  ‾  \\  ~  %  +  {|}  ^\`  #$@  😀  Ê̄  ê̌  か゚  &#x301;  &#x10FFFF;  &#xE000;  &#xA0;  &#xAD;  −  ～`,
    "«text»«text»",
  ),
  uri: kind("u  v&amp;  é😀  a&#9;b"),
  declaration: kind(`xmlns=""  xmlns="«uri»"  xmlns:p="«uri»"  xmlns:q«letter»="«uri»"  xml:lang="«text»"`),
  attribute: kind(`b="«text»"  p:b="«text»"  b«letter»=""`),
  content: kind(
    "«text»  «text»  <![CDATA[<«literal»]] ]]>  <!--«literal»-->  <?p«letter» «literal»?>  <p:e/>  <e«letter»/>",
    `«content»«content»  <a «declaration» «attribute»>«content»</a>  <p:a «declaration»>«content»</p:a>  <c>«text»«content»</c>`,
  ),
};

function nodesOf(tree) {
  return Array.from({ length: tree.size }, (_, index) => {
    const node = new XmlNode(tree, index);
    const namespaces = [...node.namespaces.bindings].flatMap(([prefix, uri]) => (uri ? `${prefix}=${uri}` : [])).sort();
    return JSON.stringify([
      node.kind,
      tree.parent(index),
      node.name.lexical,
      node.name.uri,
      namespaces,
      node.stringValue,
    ]);
  });
}

/** The text of the places that allow no character reference. */
function literalsOf(source: string): string {
  return (source.replace(/<!\[CDATA.*?]]>/gs, "").match(/<!--.*?-->|<\?.*?\?>|<[^\s>!]+|\S+=(?=")/gs) ?? []).join("");
}

function isAccepted(encoding: string): boolean {
  try {
    return Boolean(charsetNamed(encoding));
  } catch (error) {
    expect(error.code).toBe("IMAGO_SERIALIZE");
    return false;
  }
}

describe("a document that is parsed, written and parsed again", () => {
  // The first look-up loads the table.
  iconv.encodingExists("UTF-8");
  const own = Object.keys(iconv.encodings).filter((name) => !name.startsWith("_"));
  const usual = list(
    "UTF-8  UTF-16  UTF-16BE  UTF-16LE  US-ASCII  ISO-8859-1  windows-1252  Shift_JIS  GB18030  Big5-HKSCS",
  );

  it("is the same in every encoding, unless that lacks a character of a name, comment or instruction", () => {
    const encodings = [...own, ...usual.flatMap((name) => Array(20).fill(name))].filter(isAccepted);
    const sources = sample(sentences(DOCUMENTS, `<r xmlns:p="p">«content»«content»</r>`, 4), encodings.length * 2);
    const faults = new Map<string, string>();
    let refused = 0;
    for (const [index, source] of sources.entries()) {
      const encoding = encodings[index % encodings.length];
      const tree = parseXml(source);
      const write = () =>
        serializeXml(tree, { encoding, cdataSectionElements: [qname("c"), qname("r")].slice(index % 3) });
      const literals = literalsOf(source);
      try {
        if (iconv.decode(iconv.encode(literals, encoding), encoding) === literals) {
          const bytes = Buffer.from(write());
          // The parser does not read all that can be written, such as UTF-32.
          const again = parseXml(usual.includes(encoding) ? bytes : iconv.decode(bytes, encoding));
          expect(nodesOf(again)).toEqual(nodesOf(tree));
        } else {
          expect(write).toThrow(expect.objectContaining({ code: "IMAGO_SERIALIZE" }));
          refused++;
        }
      } catch (error) {
        faults.set(encoding, `${error.message.slice(0, 80)} from ${source}`);
      }
    }
    expect([...faults]).toEqual([]);
    expect(refused / sources.length).toBeGreaterThan(0.1);
    expect(refused / sources.length).toBeLessThan(0.6);
  });
});
