import { type Files, sitemap, testSite } from "../../support/site.js";

/** A site whose "page" is doc.xml, through the serializer of this name. */
export function siteFor(type: string, document: string, files: Files = {}, declarations = "") {
  const pipeline = `<map:match pattern="page"><map:generate src="doc.xml"/><map:serialize type="${type}"/></map:match>`;
  const components = `<map:serializers>${declarations}</map:serializers>`;
  return testSite({ "sitemap.xmap": sitemap(pipeline, components), "doc.xml": document, ...files });
}

export function declared(className: string, mimeType: string, configuration: string) {
  return `<map:serializer name="own" mime-type="${mimeType}" src="org.apache.cocoon.${className}">${configuration}</map:serializer>`;
}

/** What the log says of a request for the page, if that fails. */
export async function failureOf(site: Awaited<ReturnType<typeof siteFor>>) {
  site.log.length = 0;
  const { status } = await site.get("/page");
  return status === 500 ? site.log.join("\n") : `status ${status}`;
}
