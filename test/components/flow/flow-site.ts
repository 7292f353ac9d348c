import { sitemap, testSite } from "../../support/site.js";

export function template(content: string) {
  return `<p xmlns:jx="http://apache.org/cocoon/templates/jx/1.0">${content}</p>`;
}

/** `view/NAME` runs the template NAME.xml, and any other path the function of that name in flow.js. */
export async function flowSite(files: Record<string, string>) {
  const pipelines = sitemap(`
    <map:match pattern="view/*"><map:generate type="jx" src="{1}.xml"/><map:serialize type="xml"/></map:match>
    <map:match pattern="posted"><map:generate type="stream"/><map:transform type="jx"/><map:serialize type="xml"/></map:match>
    <map:match pattern="*"><map:call function="{1}"><map:parameter name="tea" value="assam"/></map:call></map:match>`);
  const flow = '<map:flow language="javascript"><map:script src="flow.js"/></map:flow>';
  const site = await testSite({ "sitemap.xmap": pipelines.replace("<map:pipelines>", `${flow}$&`), ...files });
  return {
    ...site,
    /** What the log says of a request that fails. */
    failure: async (url: string, request = {}) => {
      const before = site.log.length;
      await site.get(url, request);
      return site.log.slice(before).join("\n");
    },
    /** What the page holds inside its root element, or the whole of an error page. */
    content: async (url: string, request = {}) =>
      (await site.get(url, request)).text.replace(/^<\?xml.*?<p\b[^>]*>|<\/p>$/g, ""),
  };
}
