import { type Files, sitemap, stylesheet, testSite } from "../../support/site.js";

const page = (pattern: string, steps: string) => `<map:match pattern="${pattern}">${steps}</map:match>`;
const typed = (types: string, pageFor: (type: string) => string) => types.split(" ").map(pageFor).join("");
const XML = '<map:serialize type="xml"/>';

const SITEMAP = sitemap(
  page("read/**", '<map:read src="{1}"/>') +
    page("pass/**", '<map:read src="cocoon:/{1}"/>') +
    page("parse/**", `<map:generate src="cocoon:/{1}"/>${XML}`) +
    page("post", `<map:generate type="stream"/>${XML}`) +
    page("url", `<map:generate src="http://{request-param:host}/"/>${XML}`) +
    typed("text csv json html", (type) => page(`from/${type}/*`, `<map:generate type="${type}" src="{1}"/>${XML}`)) +
    typed("xinclude sql", (type) =>
      page(`through/${type}/*`, `<map:generate src="{1}"/><map:transform type="${type}"/>${XML}`),
    ) +
    typed("xml html xhtml text json links svg2png", (type) => {
      const serialize = `<map:serialize type="${type}"/>`;
      return (
        page(`as/${type}/*`, `<map:generate src="{1}"/>${serialize}`) +
        page(`xslt/*/${type}/*`, `<map:generate src="{2}"/><map:transform src="{1}.xsl"/>${serialize}`)
      );
    }) +
    page("tree/*/*", `<map:generate src="{2}"/><map:transform src="{1}.xsl"/><map:transform src="count.xsl"/>${XML}`) +
    page("scale/*/*", '<map:read type="image" src="{2}"><map:parameter name="width" value="{1}"/></map:read>'),
);

export const COPY =
  '<xsl:template match="@*|node()"><xsl:copy><xsl:apply-templates select="@*|node()"/></xsl:copy></xsl:template>';

export const FILES: Files = {
  "sitemap.xmap": SITEMAP,
  "a.xml": "<a/>",
  "copy.xsl": stylesheet(COPY),
  "count.xsl": stylesheet('<xsl:template match="/"><n><xsl:value-of select="count(//*)"/></n></xsl:template>'),
};

/** A site with a pipeline for each way in which a limit is met. */
export function limitedSite(limits: object, files: Files = {}, options: object = {}) {
  return testSite({ ...FILES, ...files }, { limits, workers: 1, ...options });
}

export function nested(depth: number, start = "<a>", end = "</a>", inmost = "x") {
  return start.repeat(depth) + inmost + end.repeat(depth);
}

export function xmlOfSize(size: number) {
  return `<a>${"x".repeat(size - "<a></a>".length)}</a>`;
}
