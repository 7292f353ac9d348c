import { describe, expect, it } from "vitest";
import { generate, generatingSite, post } from "./generating-site.js";

describe("the csv generator", () => {
  const HEADERS = { "process-headers": "true" };

  it("reads a table alike however a spreadsheet saved it", async () => {
    const files = {
      clean: 'name,price\nThé,"3,50"\n',
      marked: '\uFEFFname,price\r\nThé,"3,50"\r\n,\r\n',
      semicolons: "name;price\rThé;3,50\r",
      named: "sep=|\nname|price\nThé|3,50",
      unicode: Buffer.from("\uFEFFname\tprice\r\nThé\t3,50\r\n", "utf16le"),
      typed: 'name, price\nThé, "3,50"',
      spaced: 'name ,price \nThé,"3,50"\n  \n',
      padded: '\nname,price\nThé,"3,50"\n\n',
    };
    const site = await generatingSite("csv", "{1}", files, HEADERS);
    const { text } = await site.get("/clean");
    expect(text).toContain('<csv:field number="2" column="price">3,50</csv:field>');
    for (const name of Object.keys(files)) expect((await site.get(`/${name}`)).text, name).toBe(text);
  });

  it("takes the column names from below the titles, and keeps those as comments", async () => {
    const { text } = await generate("csv", "Sales;\n;\nname;price\ntea;3,50\n", HEADERS);
    expect(text).toContain("<csv:comment>Sales</csv:comment>");
    expect(text).toMatch(/record number="1">.*column="price">3,50</s);
    expect((await generate("csv", ",total\na,1\nb,2", HEADERS)).text).toContain('column="total">1<');
  });

  it("drops the spaces after separators only from a file that is typed with them", async () => {
    expect((await generate("csv", "a, b\n1, 2")).text).toContain(">2<");
    expect((await generate("csv", 'a,"he said, ""tea""",  b')).text).toContain(">  b<");
  });

  it("keeps to the separator that the sitemap names", async () => {
    expect((await generate("csv", "a;b\nc;d", { separator: "," })).text).toContain(">a;b<");
  });

  it("names the row of a quote that is never closed", async () => {
    const { status, log } = await generate("csv", 'a,b\n"c,d\ne,f');
    expect(status).toBe(500);
    expect(log).toContain("a field of row 2 opens");
  });

  it("asks for the encoding of a file that is not UTF-8", async () => {
    const saved = Buffer.from([0x61, 0x0a, 0x80]);
    expect((await generate("csv", saved)).log).toContain("not valid UTF-8");
    expect((await generate("csv", saved, { encoding: "Cp1252" })).text).toContain(">€<");
  });
});

describe("the text generator", () => {
  it("keeps markup as text, unifies line ends and blanks control characters", async () => {
    expect((await generate("text", "<a>\r\nb\fc 𝔄\r\n")).text).toContain(
      '<text xmlns="http://chaperon.sourceforge.net/schema/text/1.0">&lt;a&gt;\nb c 𝔄</text>',
    );
  });
});

describe("the json generator", () => {
  it("gives the form of json-to-xml, and numbers keep their digits", async () => {
    expect((await generate("json", '{"a":[12345678901234567890.10,true,null],"":"<\\u0000"}')).text).toContain(
      '<map xmlns="http://www.w3.org/2005/xpath-functions"><array key="a"><number>12345678901234567890.10</number>' +
        '<boolean>true</boolean><null/></array><string key="">&lt;\uFFFD</string></map>',
    );
  });

  it("keeps special characters as escapes when asked to", async () => {
    expect((await generate("json", '{"\\t":"\\u0000\\\\é"}', { escape: "true" })).text).toContain(
      '<string escaped-key="true" key="\\t" escaped="true">\\u0000\\\\é</string>',
    );
  });

  it("refuses what is not JSON, with the place", async () => {
    const site = await generatingSite("json", "", {});
    for (const body of ["[1,]", "// a\n1", "01", "1 2", " ", '"\t"', "[".repeat(50_000)]) {
      site.log.length = 0;
      await site.get("/page", post("application/json", body));
      expect(site.log.join(), body.slice(0, 9)).toMatch(/not JSON|document-depth/);
    }
    expect((await generate("json", '{\n"a" 1}')).log).toContain("input:2:5");
  });
});

describe("the html generator", () => {
  it("mends tag soup into XHTML", async () => {
    const { text } = await generate("html", '<P @x=1 xml:lang=en>a&nbsp;<o:p>b</o:p><svg><a xlink:href="c"/></svg>');
    expect(text).toContain('<html xmlns="http://www.w3.org/1999/xhtml"><head/><body><p _x="1" xml:lang="en">');
    expect(text).toContain('<o_p>b</o_p><svg xmlns="http://www.w3.org/2000/svg">');
    expect(text).toContain('xlink:href="c"');
  });

  it("decodes by the page's meta element, else as UTF-8 if it is that, else as windows-1252", async () => {
    const site = await generatingSite("html", "{1}", {
      named: Buffer.from("<meta charset=iso-8859-15><p>th\xe9 \xa4", "latin1"),
      late: Buffer.from(`<!--${" ".repeat(2000)}--><meta charset=iso-8859-15><p>th\xe9 \xa4`, "latin1"),
      unicode: "<p>thé €",
      windows: Buffer.from("<p>th\xe9 \x80", "latin1"),
      misnamed: Buffer.from("<meta charset=utf-8>\n<p>th\xe9 \x80", "latin1"),
    });
    for (const name of ["named", "late", "unicode", "windows"]) {
      expect((await site.get(`/${name}`)).text, name).toContain("<p>thé €</p>");
    }
    expect((await site.get("/misnamed")).status).toBe(500);
    expect(site.log.join()).toMatch(/misnamed:2:6.*not valid UTF-8/);
  });

  it("selects with an XPath that has no prefixes, and never with the client's", async () => {
    const site = await generatingSite("html", "a.html", { "a.html": "<p>a<p id=b><i>b" }, { xpath: "//p[@id]" });
    expect((await site.get("/page?xpath=/")).text).toMatch(/\?><p xmlns="[^"]+xhtml" id="b"><i>b<\/i><\/p>$/);
  });

  it("gives no namespace under the NekoHTML class", async () => {
    expect((await generate("nekohtml", "<p>a")).text).toContain("<html><head/><body><p>a</p></body></html>");
  });
});
