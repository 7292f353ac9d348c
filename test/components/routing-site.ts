import { type Files, sitemap, stylesheet, testSite } from "../support/site.js";

/** Steps that answer with the text, once its variables are filled in. */
export function say(text: string) {
  return `<map:generate src="say.xsl"/>
    <map:transform src="say.xsl"><map:parameter name="text" value="${text}"/></map:transform>
    <map:serialize type="text"/>`;
}

/** A site that answers "nothing" where the pipeline does not. */
export async function routingSite(pipeline: string, components = "", files: Files = {}, options = {}) {
  const site = await testSite(
    {
      "sitemap.xmap": sitemap(pipeline + say("nothing"), components),
      "say.xsl": stylesheet(
        `<xsl:param name="text"/><xsl:template match="/"><t><xsl:value-of select="$text"/></t></xsl:template>`,
      ),
      ...files,
    },
    options,
  );
  return {
    ...site,
    text: async (url: string, headers = {}) => (await site.get(url, { headers })).text,
    /** What the log says of a request that fails. */
    failure: async (url: string) => ((await site.get(url)).status === 500 ? site.log.join("\n") : "no failure"),
  };
}
