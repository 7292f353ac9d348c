import { gzipSync } from "node:zlib";
import fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { unpackRows } from "../../../dist/features/records/split/packed-rows.js";
import { Splitter } from "../../../dist/features/records/split/splitter.js";
import { canonical, collection } from "./importing.js";

const DOCTYPE = `<!DOCTYPE top [
<!ENTITY word "wörd"><!ENTITY marked "<m xmlns='urn:m' k='&word;'>in <!--an--> entity</m>">
<!ATTLIST item kind CDATA "plain" tokens NMTOKENS #IMPLIED>]>`;
const CHARACTERS = [
  "a",
  "b c",
  " ",
  "\n",
  "\t",
  "é",
  "😀",
  "\uFFFD",
  "&amp;",
  "&lt;",
  "&gt;",
  "&#13;",
  "&#10;",
  "&#9;",
  "&quot;",
  "&apos;",
  "&word;",
];
const DECLARATIONS = [` xmlns=""`, ` xmlns="urn:a"`, ` xmlns='urn:b'`];

const characters = fc.array(fc.constantFrom(...CHARACTERS), { maxLength: 4 }).map((parts) => parts.join(""));
const aside = fc.constantFrom("<!-- a <b> & -->", "<!---->", "<?pi?>", "<?pi  a ? b ?>", "\n");
const attributes = fc
  .tuple(
    fc.constantFrom("", "", ...DECLARATIONS),
    fc.constantFrom("", "", ` xmlns:p="urn:p"`, ` xmlns:p="urn:other"`),
    fc.subarray(["kind", "tokens", "p:kind", "xml:lang"]),
    characters,
  )
  .map(
    ([byDefault, prefixed, names, value]) =>
      names.map((name) => `\n${name} = '${value}'`).join("") + byDefault + prefixed,
  );

const { content } = fc.letrec<{ content: string; element: string }>((tie) => ({
  content: fc
    .array(
      fc.oneof(
        { maxDepth: 4 },
        characters,
        aside,
        fc.constantFrom("<![CDATA[<&]]]>", "&marked;"),
        tie("element"),
        tie("element"),
      ),
      { maxLength: 5 },
    )
    .map((parts) => parts.join("")),
  element: fc
    .tuple(fc.constantFrom("item", "p:item", "group", "group"), attributes, tie("content"))
    .map(([name, rest, inner]) => (inner === "" ? `<${name}${rest}/>` : `<${name}${rest}>${inner}</${name} >`)),
}));

const cases = fc
  .record({
    parts: fc.tuple(aside, content, content, aside),
    record: fc.constantFrom("/top/*", "//item", "/top/group/* | /top/item", "//m | //item", "/top"),
    encoding: fc.constantFrom("UTF-8", "UTF-16LE", "UTF-16BE", "GB18030"),
    lineEnd: fc.constantFrom("\n", "\r\n", "\r"),
  })
  .map(({ parts: [before, first, second, after], record, encoding, lineEnd }) => {
    const xml = `${before}${DOCTYPE}<top xmlns:p="urn:p">${first}<item/>${second}</top>${after}`;
    const saved = `<?xml version="1.0" encoding="${encoding}"?>${xml}`.replaceAll("\n", lineEnd);
    return { xml, record, bytes: iconv.encode(saved, encoding, { addBOM: encoding.startsWith("UTF") }) };
  });

/** The batches of one record each, from blocks of a few bytes after one that holds the declaration. */
function split(bytes: Uint8Array, blockLength: number, record: string, from?: object) {
  const batches = [];
  const splitter = new Splitter({ layout: { record }, batchRows: 1, from }, (batch) => batches.push(batch));
  splitter.read(bytes.subarray(0, 48));
  for (let at = 48; at < bytes.length; at += blockLength) splitter.read(bytes.subarray(at, at + blockLength));
  splitter.read(undefined);
  return batches;
}

describe("a generated document", () => {
  it("is exported as it was imported, in canonical form", async () => {
    const { importStream, exported, records } = collection();
    const property = fc.asyncProperty(cases, fc.boolean(), async ({ xml, record, bytes }, isPacked) => {
      const { length } = await importStream(isPacked ? gzipSync(bytes) : bytes, { record });
      expect(canonical(await exported())).toBe(canonical(xml));
      expect(await records()).toHaveLength(length);
    });
    await fc.assert(property, { seed: 8, numRuns: 15 });
  });

  it("is split alike wherever its blocks end, and wherever a later run goes on", () => {
    const property = fc.property(
      cases,
      fc.integer({ min: 1, max: 40 }),
      fc.nat(),
      ({ xml, record, bytes }, blockLength, choice) => {
        const batches = split(bytes, bytes.length, record);
        const rows = batches.flatMap(({ packedRows }) => unpackRows(packedRows));
        expect(canonical(rows.map((row) => row.lead + row.xml).join("") + batches.at(-1).tail)).toBe(canonical(xml));
        const stored = choice % batches.length;
        expect(split(bytes, blockLength, record, batches[stored - 1]?.checkpoint)).toEqual(batches.slice(stored));
      },
    );
    fc.assert(property, { seed: 8, numRuns: 300 });
  });
});
