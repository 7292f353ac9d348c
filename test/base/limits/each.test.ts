import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { type Files, stylesheet } from "../../support/site.js";
import { limitedSite, nested, xmlOfSize } from "./fixture.js";

interface Trial {
  readonly url: string;
  readonly files?: Files;
  readonly body?: string;
}

const SVG = 'xmlns="http://www.w3.org/2000/svg"';
const XCONF = '<cocoon><datasources><jdbc name="db"><dburl>jdbc:sqlite:a.db</dburl></jdbc></datasources></cocoon>';

/** A trial of one file, which is named for its amount. */
function file(way: string, name: string, content: string | Uint8Array, others: Files = {}): Trial {
  return { url: `/${way}/${name}`, files: { [name]: content, ...others } };
}

/** Files 0 to `depth`, each of which but the first names the one before. */
function chain(depth: number, ending: string, first: string, link: (name: string) => string): Files {
  const links = Array.from({ length: depth }, (_, index) => [`${index + 1}${ending}`, link(`${index}${ending}`)]);
  return { [`0${ending}`]: first, ...Object.fromEntries(links) };
}

function entityChain(depth: number) {
  const links = Array.from({ length: depth - 1 }, (_, index) => `<!ENTITY e${index + 2} "&e${index + 1};">`);
  return `<!DOCTYPE a [<!ENTITY e1 "<b/>">${links.join("")}]><a>&e${depth};</a>`;
}

/** Spends exactly `amount` characters beyond ten times its size: a reference costs its text and 20 more. */
function expanding(amount: number) {
  const withPadding = (padding: number, rest: number) =>
    `<!DOCTYPE a [<!ENTITY e "${"x".repeat(980)}"><!ENTITY r "${"x".repeat(rest)}">]>` +
    `<a>${"&e;".repeat(100)}&r;&r;&r;</a>${" ".repeat(padding)}`;
  for (let rest = 0; ; rest++) {
    const spare = 100_000 + 3 * (rest + 20) - 10 * withPadding(0, rest).length - amount;
    if (spare % 10 === 0) return withPadding(spare / 10, rest);
  }
}

function query(amount: number, sql: string) {
  const page = `<execute-query xmlns="http://apache.org/cocoon/SQL/2.0"><use-connection>db</use-connection>
    <query>${sql}</query></execute-query>`;
  return file("through/sql", `${amount}.xml`, page, { "cocoon.xconf": XCONF });
}

function png(width: number) {
  return sharp({ create: { width, height: 1, channels: 3, background: "red" } })
    .png()
    .toBuffer();
}

function drawingOf(href: string) {
  return `<svg ${SVG} width="5" height="5"><image href="${href}" width="5" height="5"/></svg>`;
}

/** For each limit and each place where it applies: a value for it, and a trial that needs exactly `n`. */
const CASES: [name: string, of: string, value: number, trial: (n: number) => Trial | Promise<Trial>][] = [
  ["request-body", "a posted document", 8000, (n) => ({ url: "/post", body: xmlOfSize(n) })],
  ["document-size", "a file", 8000, (n) => file("as/xml", `${n}.xml`, xmlOfSize(n))],
  ["document-size", "a text", 8000, (n) => file("from/text", `${n}.txt`, "x".repeat(n))],
  ["document-size", "a posted document", 8000, (n) => ({ url: "/post", body: xmlOfSize(n) })],
  ["document-size", "a reader's file that is parsed", 8000, (n) => file("parse/read", `${n}.xml`, xmlOfSize(n))],
  [
    "document-size",
    "a DTD",
    8000,
    (n) => file("as/xml", `${n}.xml`, `<!DOCTYPE a SYSTEM "${n}.dtd"><a/>`, { [`${n}.dtd`]: " ".repeat(n) }),
  ],
  ["document-depth", "XML", 20, (n) => file("as/xml", `${n}.xml`, nested(n))],
  ["document-depth", "JSON", 20, (n) => file("from/json", `${n}.json`, nested(n, "[", "]", "1"))],
  ["document-depth", "HTML", 20, (n) => file("from/html", `${n}.html`, nested(n - 2, "<div>", ""))],
  ["entity-expansion", "a document", 50_000, (n) => file("as/xml", `${n}.xml`, expanding(n))],
  ["entity-depth", "a document", 5, (n) => file("as/xml", `${n}.xml`, entityChain(n))],
  ["sub-request-depth", "a page", 5, (n) => ({ url: `/${"parse/".repeat(n)}as/xml/a.xml` })],
  [
    "include-depth",
    "XInclude",
    3,
    (n) => ({
      url: `/through/xinclude/${n}.xml`,
      files: chain(n, ".xml", "<a/>", (to) => `<a><include xmlns="http://www.w3.org/2001/XInclude" href="${to}"/></a>`),
    }),
  ],
  [
    "include-depth",
    "xsl:include",
    3,
    (n) => ({
      url: `/xslt/${n}/xml/a.xml`,
      files: chain(n, ".xsl", stylesheet(""), (to) => stylesheet(`<xsl:include href="${to}"/>`)),
    }),
  ],
  [
    "sql-rows",
    "a query",
    50,
    (n) => query(n, `with recursive n(i) as (select 1 union all select i + 1 from n limit ${n}) select i from n`),
  ],
  ["sql-size", "a query", 50, (n) => query(n, `select '${"x".repeat(n)}' as x`)],
  ["image-pixels", "a picture that is read", 100, async (n) => file("scale/10", `${n}.png`, await png(n))],
  ["image-pixels", "a picture that is made", 100, async (n) => file(`scale/${n}`, "a.png", await png(90))],
  ["image-pixels", "a drawing", 100, (n) => file("as/svg2png", `${n}.svg`, `<svg ${SVG} width="${n}" height="1"/>`)],
  [
    "image-pixels",
    "a picture in a drawing in a drawing",
    100,
    async (n) =>
      file("as/svg2png", `${n}.svg`, drawingOf(`inner${n}.svg`), {
        [`inner${n}.svg`]: drawingOf(`data:image/png;base64,${(await png(n)).toString("base64")}`),
      }),
  ],
  ["output-size", "text", 100_000, (n) => file("as/text", `${n}.xml`, `<a>${"x".repeat(n)}</a>`)],
  [
    "output-size",
    "JSON",
    8000,
    (n) =>
      file(
        "as/json",
        `${n}.xml`,
        `<string xmlns="http://www.w3.org/2005/xpath-functions">${"x".repeat(n - 2)}</string>`,
      ),
  ],
  ["output-size", "a stage's tree", 8000, (n) => file("tree/copy", `${n}.xml`, `<a>${"x".repeat(n - 3 * 16)}</a>`)],
];

describe.each(CASES)("%s, for %s,", (name, _, value, trial) => {
  it("lets its value pass, refuses one more by name, and can be raised", async () => {
    const [at, over] = [await trial(value), await trial(value + 1)];
    const files = { ...at.files, ...over.files };
    // Both are open at once: each site of a process has its own limits.
    const [site, raised] = await Promise.all([value, value + 1].map((most) => limitedSite({ [name]: most }, files)));
    const statusOf = async ({ get }: typeof site, { url, body }: Trial) =>
      (await get(url, body && { method: "POST", headers: { "content-type": "text/xml" }, body })).status;

    expect(await statusOf(raised, over), raised.log.join()).toBe(200);
    expect(await statusOf(site, over)).toBe(name === "request-body" ? 413 : 500);
    expect(site.log.at(-1)).toMatch(new RegExp(`passes the ${name} limit of \\d.*--limit ${name}=`));
    expect(await statusOf(site, at), site.log.join()).toBe(200);
  });
});
