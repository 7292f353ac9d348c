import { once } from "node:events";
import { truncateSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pipeline, Readable } from "node:stream";
import { createGzip, crc32 } from "node:zlib";
import sharp from "sharp";
import { describe, expect, it, onTestFinished } from "vitest";
import { LIMITS } from "../../../src/base/limits.js";
import { serving } from "../../support/cli.js";
import { stylesheet, temporaryFolder } from "../../support/site.js";
import { COPY, FILES, limitedSite, nested, xmlOfSize } from "./fixture.js";

async function expectRefusal({ get, log }: Awaited<ReturnType<typeof limitedSite>>, url: string, words: string) {
  expect((await get(url)).status, url).toBe(500);
  expect(log.at(-1), url).toMatch(new RegExp(`IMAGO_LIMIT .*${words}`));
  expect((await get(`/as/xml/a.xml?after=${url}`)).status).toBe(200);
}

describe("what is far past a limit", () => {
  it("is refused by its size if it is a file of 5 GB, which a reader still sends", async () => {
    const limited = await limitedSite({}, { "huge.xml": "<a>" });
    truncateSync(join(limited.folder, "huge.xml"), 5 * 2 ** 30);
    for (const way of ["as/xml", "from/csv", "scale/10", "parse/read"]) {
      await expectRefusal(limited, `/${way}/huge.xml`, "of 5GB, passes the document-size limit of 64MB");
    }
    for (const url of ["/read/huge.xml", "/pass/read/huge.xml"]) {
      const { status, headers } = await limited.get(url, { method: "HEAD" });
      expect([status, headers["content-length"]]).toEqual([200, String(5 * 2 ** 30)]);
    }
  });

  it("is sent by a reader however low the limits are", async () => {
    const { get } = await limitedSite({ "document-size": "8KB", "output-size": "1KB" }, { "b.xml": xmlOfSize(9000) });
    expect((await get("/read/b.xml")).text).toBe(xmlOfSize(9000));
  });

  it.each(["identity", "gzip"])("is cut off if it is a remote body without end, in %s", async (coding) => {
    const responses: ServerResponse[] = [];
    const server = createServer((_, response) => {
      responses.push(response.setHeader("content-encoding", coding));
      const endless = new Readable({ read: () => endless.push(Buffer.alloc(1 << 16, " ")) });
      pipeline([endless, ...(coding === "gzip" ? [createGzip()] : []), response], () => {});
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    const limited = await limitedSite({ "document-size": "1MB" }, {}, { allowHosts: [host] });
    await expectRefusal(limited, `/url?host=${host}`, "document-size limit of 1MB");
    await expect.poll(() => responses[0].destroyed).toBe(true);
  });

  it("gets 413 if it is a request's body, with or without a length", async () => {
    const { get } = await serving(temporaryFolder(FILES), "--limit", "request-body=2KB");
    for (const framing of [{}, { "transfer-encoding": "chunked" }]) {
      const post = (size: number) =>
        get("/post", { method: "POST", headers: { "content-type": "text/xml", ...framing } }, xmlOfSize(size));
      expect(await post(2049)).toMatchObject({
        status: 413,
        text: expect.stringMatching(/request-body limit of 2KB.*--limit request-body=/),
      });
      expect((await post(2048)).status).toBe(200);
    }
  });

  it("is stopped if it is a stylesheet that writes without end", async () => {
    const loop = (content: string) => nested(4, '<xsl:for-each select="//*">', "</xsl:for-each>", content);
    const bodies = {
      elements: loop("<b/>"),
      text: loop("more and more "),
      variable: `<xsl:variable name="v">${loop("<b>more</b>")}</xsl:variable><xsl:copy-of select="$v"/>`,
      words: `<xsl:variable name="v">${loop("more and more ")}</xsl:variable><xsl:value-of select="$v"/>`,
      attribute: `<xsl:attribute name="b">${loop("more and more ")}</xsl:attribute>`,
    };
    const sheets = Object.entries(bodies).map(([name, body]) => [
      `${name}.xsl`,
      stylesheet(`<xsl:template match="/"><a>${body}</a></xsl:template>`),
    ]);
    const files = { ...Object.fromEntries(sheets), "many.xml": `<a>${"<b/>".repeat(1000)}</a>` };
    const limited = await limitedSite({ "output-size": "4MB" }, files);
    for (const name of Object.keys(bodies)) {
      await expectRefusal(limited, `/xslt/${name}/xml/many.xml`, "output-size limit of 4MB");
      await expectRefusal(limited, `/tree/${name}/many.xml`, "output-size limit of 4MB");
    }
  });

  it("is refused if it is 100,000 nested elements", async () => {
    const files = { "b.xml": nested(100_000), "b.html": nested(100_000, "<div>", ""), "b.json": "[".repeat(100_000) };
    const limited = await limitedSite({}, files);
    for (const url of ["/as/xml/b.xml", "/from/html/b.html", "/from/json/b.json"]) {
      await expectRefusal(limited, url, "document-depth limit of 1,000 levels");
    }
  });

  it("is refused by its header if it is a picture", async () => {
    const png = await sharp({ create: { width: 1, height: 1, channels: 3, background: "red" } })
      .png()
      .toBuffer();
    // The width, the height and the checksum of IHDR.
    png.writeUInt32BE(50_000, 16);
    png.writeUInt32BE(50_000, 20);
    png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
    const limited = await limitedSite({}, { "b.png": png });
    await expectRefusal(limited, "/scale/10/b.png", "of 50000 × 50000, passes the image-pixels limit");
  });
});

it("takes a document of the greatest depth that can be allowed through XSLT and the serializers", async () => {
  const depth = LIMITS["document-depth"].range[1];
  const { get, log } = await limitedSite(
    { "document-depth": depth },
    {
      "deep.xml": nested(depth),
      "deep.json": nested(depth, "[", "]", "1"),
      "arrays.xml": `<array xmlns="http://www.w3.org/2005/xpath-functions">${nested(depth - 1, "<array>", "</array>", "")}</array>`,
      "indent.xsl": stylesheet(`<xsl:output indent="yes"/><xsl:strip-space elements="*"/>${COPY}`),
    },
  );
  const textOf = async (url: string) => {
    const { status, text } = await get(url);
    expect(status, `${url} ${log.at(-1)}`).toBe(200);
    return text;
  };
  for (const serializer of ["xml", "html", "xhtml"]) {
    for (const sheet of ["copy", "indent"]) {
      expect((await textOf(`/xslt/${sheet}/${serializer}/deep.xml`)).match(/<\/a>/g)).toHaveLength(depth);
    }
  }
  expect(await textOf("/xslt/copy/text/deep.xml")).toBe("x");
  expect(await textOf("/xslt/copy/links/deep.xml")).toBe("");
  expect(await textOf("/xslt/copy/json/arrays.xml")).toBe(nested(depth, "[", "]", ""));
  expect(await textOf("/tree/copy/deep.xml")).toContain(`<n>${depth}</n>`);
  expect((await textOf("/from/json/deep.json")).match(/<\/array>/g)).toHaveLength(depth);
});
