import { expect, it } from "vitest";
import { testSite } from "../../support/site.js";

it("finds Hebrew and Indonesian under either code, and gives the sitemap Java's", async () => {
  const catalogue = (word) => `<catalogue><message key="tea">${word}</message></catalogue>`;
  const { get } = await testSite({
    "sitemap.xmap": `<map:sitemap xmlns:map="http://apache.org/cocoon/sitemap/1.0">
      <map:components><map:transformers>
        <map:transformer name="i18n" src="org.apache.cocoon.transformation.I18nTransformer">
          <catalogues default="m"><catalogue id="m" name="words" location="."/></catalogues>
        </map:transformer>
      </map:transformers></map:components>
      <map:pipelines><map:pipeline>
        <map:match pattern="code"><map:act type="locale"><map:redirect-to uri="{locale}"/></map:act></map:match>
        <map:match type="locale" pattern="page.*.xml">
          <map:generate src="{source}"/>
          <map:transform type="i18n"><map:parameter name="locale" value="{locale}"/></map:transform>
          <map:serialize type="text"/>
        </map:match>
      </map:pipeline></map:pipelines></map:sitemap>`,
    "words_in.xml": catalogue("teh"),
    "words_he.xml": catalogue("תה"),
    ...Object.fromEntries(
      ["in", "he"].map((code) => [
        `page.${code}.xml`,
        `<p xmlns:i="http://apache.org/cocoon/i18n/2.1"><i:text>tea</i:text><i:if locale="${code}">!</i:if></p>`,
      ]),
    ),
  });
  const pages = await Promise.all(["in", "id", "iw", "he"].map((code) => get(`/page?locale=${code}`)));
  expect(pages.map(({ text }) => text)).toEqual(["teh!", "teh!", "תה!", "תה!"]);
  expect((await get("/code?locale=he-IL")).headers.location).toMatch(/iw_IL$/);
});
