import { onTestFinished, vi } from "vitest";
import { serving } from "../support/cli.js";
import { sitemap, stylesheet, temporaryFolder } from "../support/site.js";

export const TOKEN = "a-token-for-tests";
export const BEARER = { authorization: `Bearer ${TOKEN}` };
const FORM = { "content-type": "application/x-www-form-urlencoded" };

const FILES = {
  "a.xml": "<p>red</p>",
  "é b.xml": "<p>blue</p>",
  "spin.xsl": stylesheet(`<xsl:template match="/"><xsl:call-template name="spin"/></xsl:template>
    <xsl:template name="spin"><xsl:param name="n" select="60"/><xsl:if test="$n">
      <xsl:for-each select="/ | /p">
        <xsl:call-template name="spin"><xsl:with-param name="n" select="$n - 1"/></xsl:call-template>
      </xsl:for-each>
    </xsl:if></xsl:template>`),
  "sitemap.xmap": sitemap(`
    <map:match pattern="spin"><map:generate src="a.xml"/><map:transform src="spin.xsl"/><map:serialize/></map:match>
    <map:match pattern="old"><map:redirect-to uri="moved"/></map:match>
    <map:match pattern="moved"><map:redirect-to uri="http://{request:serverName}:{request:serverPort}{request:contextPath}/a.html#top"/></map:match>
    <map:match pattern="away"><map:redirect-to uri="http://elsewhere.invalid/a.html"/></map:match>
    <map:match pattern="root"><map:redirect-to uri="/a.html"/></map:match>
    <map:match pattern="loop"><map:redirect-to uri="loop"/></map:match>
    <map:match pattern="*.xml"><map:generate src="{1}.xml"/><map:serialize type="xml"/></map:match>
    <map:match pattern="*.html"><map:generate src="cocoon:/{1}.xml"/><map:serialize/></map:match>`),
};

export async function server(token = TOKEN, ...args: string[]) {
  vi.stubEnv("IMAGO_TOKEN", token);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { get, log, port } = await serving(temporaryFolder(FILES), ...args);
  return {
    get,
    log,
    origin: `http://127.0.0.1:${port}`,
    post: (path: string, headers: object, body = "") =>
      get(path, { method: "POST", headers: { ...FORM, ...headers } }, body),
    status: async () => JSON.parse((await get("/_imago/status.json", { headers: BEARER })).text),
  };
}
