// Through a real site, since the main thread and the render threads have stacks of different sizes.
import { describe, it } from "vitest";
import { ImagoError } from "../../dist/base/errors.js";
import { sitemap, stylesheet, testSite } from "../support/site.js";
import { XPATH_2 } from "../engine/xslt/differential/expressions.js";
import { damaged, escaped, kind, rearranged, sample, sentences, stretched } from "./inputs.js";
import { expectResultsOrCodedErrors } from "./outcomes.js";

const DOCUMENT = `<!DOCTYPE a [<!ATTLIST b id ID #IMPLIED>]><a><b id="x">1<c/></b><b>2</b></a>`;
const COPY = stylesheet('<xsl:template match="/"><xsl:copy-of select="."/></xsl:template>');

const PIPELINES = sitemap(`
  <map:match pattern="xmap/*/**"><map:mount src="{1}.xmap" uri-prefix="xmap/{1}/"/></map:match>
  <map:match pattern="xsl/*/**"><map:generate src="a.xml"/><map:transform src="{1}.xsl"/><map:serialize type="xml"/></map:match>
  <map:match pattern="jx/*/**"><map:generate type="jx" src="{1}.jx"/><map:serialize type="xml"/></map:match>
  <map:match pattern="xml/*/**"><map:generate src="{1}.xml"/><map:transform type="xinclude"/><map:serialize type="xml"/></map:match>`);

/** Saves the file that `wrap` makes of each text, and asks for the page that uses it. */
async function expectPages(extension: string, texts: string[], wrap = (text: string) => text) {
  const { get, write, log } = await testSite({ "sitemap.xmap": PIPELINES, "a.xml": DOCUMENT, "copy.xsl": COPY });
  let count = 0;
  await expectResultsOrCodedErrors(texts, async (text) => {
    write({ [`${++count}.${extension}`]: wrap(text) });
    log.length = 0;
    const { status } = await get(`/${extension}/${count}/a/b?p=1`);
    if (status >= 400 || log.join().includes("IMAGO_INTERNAL")) throw new ImagoError("IMAGO_COMPONENT", log.join("\n"));
  });
}

const SITEMAP = `<map:sitemap xmlns:map="http://apache.org/cocoon/sitemap/1.0">
  <map:components>
    <map:serializers default="page">
      <map:serializer name="page" src="org.apache.cocoon.serialization.XMLSerializer" mime-type="text/xml" pool-max="4"><encoding>UTF-8</encoding></map:serializer>
    </map:serializers>
    <map:selectors default="r"><map:selector name="r" src="org.apache.cocoon.selection.RequestParameterSelector"><parameter-name>p</parameter-name></map:selector></map:selectors>
  </map:components>
  <map:views><map:view name="raw" from-label="content"><map:serialize type="xml"/></map:view></map:views>
  <map:resources><map:resource name="end"><map:transform src="{style}.xsl"/><map:serialize status-code="200" mime-type="text/xml"/></map:resource></map:resources>
  <map:action-sets><map:action-set name="both"><map:act type="request"><map:parameter name="parameters" value="true"/></map:act></map:action-set></map:action-sets>
  <map:pipelines>
    <map:component-configurations><global-variables><style>copy</style></global-variables></map:component-configurations>
    <map:pipeline internal-only="true" type="noncaching">
      <map:match pattern="part"><map:redirect-to uri="cocoon:/file" permanent="no"/></map:match>
      <map:match type="regexp" pattern="^f(ile)$"><map:read src="a.xml" mime-type="text/xml"><map:parameter name="expires" value="10"/></map:read></map:match>
    </map:pipeline>
    <map:pipeline type="expires">
      <map:parameter name="cache-expires" value="10"/>
      <map:match pattern="*/*" name="page">
        <map:act set="both"><map:act type="set-header"><map:parameter name="X-A" value="{#page:1}"/></map:act></map:act>
        <map:select>
          <map:when test="1">
            <map:aggregate element="all" ns="urn:a" prefix="p" label="content">
              <map:part src="{1}.xml" element="one" strip-root="true"/><map:part src="cocoon:/part"/>
            </map:aggregate>
          </map:when>
          <map:otherwise><map:generate src="a.xml"/></map:otherwise>
        </map:select>
        <map:call resource="end"><map:parameter name="style" value="{global:style}"/></map:call>
      </map:match>
      <map:handle-errors when="always"><map:generate type="exception"/><map:serialize status-code="500"/></map:handle-errors>
    </map:pipeline>
  </map:pipelines>
</map:sitemap>`;

const jx = (body: string) =>
  `<jx:template xmlns:jx="http://apache.org/cocoon/templates/jx/1.0"><r>${body}</r></jx:template>`;

const TEMPLATE = jx(`<jx:set var="list" value="\${[1, 2.5, 'a']}"/><jx:set var="nodes"><b c="1">text</b></jx:set>
  <jx:macro name="row" targetNamespace=""><jx:parameter name="n" default="1"/><tr n="\${n}"><jx:evalBody/></tr></jx:macro>
  <jx:forEach var="each" items="\${list}" varStatus="s" begin="0" end="2" step="1">
    <row n="#{$s/index}"><jx:choose><jx:when test="\${s.first}">#{.}</jx:when><jx:otherwise>\${each}</jx:otherwise></jx:choose></row>
  </jx:forEach>
  <jx:call macro="row"><jx:parameter name="n" value="2"/><jx:comment>c</jx:comment></jx:call>
  <jx:element name="e" uri="urn:e" prefix="p"><jx:attribute name="a" value="#{$nodes/@c}"/></jx:element>
  <jx:if test="true"><jx:out value="&lt;a/>" xmlize="true" strip-root="true"/><jx:import uri="a.xml" context="\${list}"/></jx:if>
  <jx:formatNumber value="1.5" pattern="#,##0.00" locale="de_DE"/>
  <jx:formatNumber value="2" type="currency" currencyCode="EUR" minIntegerDigits="2" maxFractionDigits="3"/>
  <jx:formatDate value="\${0}" pattern="yyyy-MM-dd" timeZone="UTC"/><jx:formatDate value="\${1}" type="both" dateStyle="long"/>`);

const JEXL = {
  value: kind("0  -1  1.5  1e999  'a'  '('  ''  null  true  list  nodes  none  cocoon.request  cocoon.parameters"),
  operator: kind("+  -  *  /  %  ==  <  and  ||  &  ne"),
  method: kind(
    "size  length  get  charAt  substring  split  replaceAll  matches  subList  join  intValue  keySet  toString  equals  getParameter",
  ),
  jexl: kind(
    "«value»",
    `«value»  («jexl» «operator» «jexl»)  («jexl»).«method»()  («jexl»).«method»(«jexl», «jexl»)  «jexl»[«jexl»]  («jexl»).a
    [«jexl», «jexl»]  (empty «jexl»)  size(«jexl»)  («jexl» ? «jexl» : «jexl»)`,
  ),
  part: kind(
    "${«jexl»}  ${«jexl»}  #{$list[«place»]}  #{$nodes/«elements»}  #{«method»($list, «number»)}  #{«string»}",
  ),
};

describe("a page or a coded error comes of any", () => {
  it("rearranged sitemap", async () => {
    const match = (pattern: string, type: string) => `<map:match type="${type}" pattern="${pattern}"/>`;
    const long = `«<map:match pattern="**">»<map:read src="a.xml"/>«</map:match>»  «<map:match pattern="§"/>»<map:read src="a.xml"/>
      «<map:act type="request">»<map:read src="a.xml"/>«</map:act>»  ${match("«*a»", "wildcard")}  ${match("«(»a«)»", "regexp")}
      <map:generate src="a.xml"><map:parameter name="a" value="b">«<a>»«</a>»</map:parameter></map:generate><map:serialize/>`;
    const deepSetting = stretched(
      `<map:readers><map:reader name="r" src="org.apache.cocoon.reading.ResourceReader">«<a>»«</a>»</map:reader></map:readers>`,
      [990],
    );
    await expectPages("xmap", [
      ...sample(rearranged(SITEMAP), 200),
      ...stretched(long, [190, 990]).map((text) => sitemap(text)),
      ...deepSetting.map((text) => sitemap("", text)),
    ]);
  });

  it("sitemap variable", async () => {
    const grammar = {
      module:
        kind(`request  request-param  raw-request-param  request-header  cookie  global  baselink  realpath  contextpath  date
        url-encode  url-decode  digest  chain  defaults  simplemap  random  sitemap  #m  none`),
      text: kind(
        String.raw`1  0  ../1  /1  p  %  \{  sitemapURI  parameters/p  headerNames[1]  yyyy  ..  é`,
        "{«text»}  {«module»:«text»}  {«module»:«text»}  «text»«text»",
      ),
    };
    const long = stretched("«{»1«}»  «{url-encode:»1«}»  «{1}»  {«../»1}  «{»  «\\{»  {request:«a/»a}", [50, 20_000]);
    await expectPages("xmap", [...sample(damaged(sentences(grammar, "«text»")), 300), ...long], (text) =>
      sitemap(`<map:match pattern="*/*" name="m"><map:redirect-to uri="to/${escaped(text)}"/></map:match>`),
    );
  });

  it("JX expression", async () => {
    const long = stretched(
      "${«(»1«)»}  ${«1+»1}  ${«!»1}  ${«[»«]»}  ${a«.a»}  «${1}»  «${»  #{«(»1«)»}  #{«a/»a}  #{« »1}  ${'«a»'}",
      [400, 20_000],
    );
    await expectPages("jx", [...sample(damaged(sentences({ ...XPATH_2, ...JEXL }, "«part»")), 300), ...long], (text) =>
      jx(`<jx:set var="list" value="\${[1, null, ['a']]}"/><jx:set var="nodes"><b c="1"/></jx:set>${escaped(text)}`),
    );
  });

  it("rearranged JX template", async () => {
    const long = stretched(`«<a>»«</a>»  «<jx:if test="true">»«</jx:if>»  «<jx:set var="a§" value="1"/>»`, [900]);
    await expectPages("jx", [...sample(rearranged(TEMPLATE), 200), ...long.map(jx)]);
  });

  it("XPointer", async () => {
    const part = kind(
      "x  element(x/1)  element(/1/2)  xpointer(«nodes»)  xpath1(«string»)  xmlns(p=urn:^)a)xpointer(//p:a)  elementpath(a/b)  other(^^)",
      "«part»  «part»  «part» «part»",
    );
    const long = stretched("element(«/1»)  «element(x)»  xpointer(«(»a«)»)  «xmlns(p§=u)»element(x)  «^»", [200, 600]);
    await expectPages(
      "xml",
      [...sample(damaged(sentences({ ...XPATH_2, part }, "«part»")), 300), ...long],
      (text) => `<r><include xmlns="http://www.w3.org/2001/XInclude" href="a.xml" xpointer="${escaped(text)}"/></r>`,
    );
  });

  it("very deep or long stylesheet", async () => {
    const selects = stretched(
      `«(»1«)»  «1+»1  «-»1  «*/»*  *«[1]»  *«[*»«]»  «1,»1  concat(«1,»1)  «not(»1«)»  «*|»*  «. or ».  «if (*) then 1 else »1
      «for $a in . return »1  «(:»«:)»1  '«a»'  «9»  0.«9»  .=(«'§',»'')  «(1,»1«)»  «a»`,
      [240, 490, 20_000],
    ).map((text) => `<xsl:template match="/"><xsl:value-of select="${text}"/></xsl:template>`);
    const others = stretched(
      `<xsl:template match="«*/»*"/>  <xsl:template match="«*//»*"/>  <xsl:template match="*«[1]»"/>  <xsl:template match="«a§|»a"/>
      <xsl:template match="/"><a b="«{1}»"/></xsl:template>  <xsl:template match="/"><a b="«{{»"/></xsl:template>`,
      [200, 2000],
    );
    const bodies = `«<a>»«</a>»  «<xsl:if test="*">»«</xsl:if>»  «<xsl:for-each select=".">»«</xsl:for-each>»  «<a/>»  <a« a§="1"»/>
      «<xsl:variable name="v">»«</xsl:variable>»  «<xsl:variable name="v§" select="."/>»  «<xsl:if>»«</xsl:if>»
      <xsl:choose>«<xsl:when test="a§">§</xsl:when>»</xsl:choose>  <xsl:for-each select="*">«<xsl:sort/>»</xsl:for-each>
      <xsl:apply-templates>«<xsl:with-param name="p§"/>»</xsl:apply-templates>  «<xsl:param name="p"/>»`;
    const templates = stretched(bodies, [900]).map((text) => `<xsl:template match="/">${text}</xsl:template>`);
    await expectPages("xsl", [...selects, ...others, ...templates], (text) => stylesheet(text, "2.0"));
  });
});
