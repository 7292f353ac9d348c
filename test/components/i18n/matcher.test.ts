import { expect, it } from "vitest";
import { sitemap, testSite } from "../../support/site.js";

const matchingSite = (settings) =>
  testSite({
    "sitemap.xmap": sitemap(
      `<map:match type="by-locale" pattern="page.*.txt">
        <map:redirect-to uri="/{source}/{locale}/{matched-locale}"/>
      </map:match>`,
      `<map:matchers>
        <map:matcher name="by-locale" src="org.apache.cocoon.matching.LocaleMatcher">${settings}</map:matcher>
      </map:matchers>`,
    ),
    "page.txt": "",
    "page.de.txt": "",
    "page.fr.txt": "",
  });

const ask = (site, languages) => site.get("/", { headers: { "accept-language": languages } });

it("takes the best locale without looking for its source", async () => {
  const site = await matchingSite("");
  expect((await ask(site, "fr;q=0.5, pt-br")).headers.location).toContain("/page.pt_BR.txt/pt_BR/pt_BR");
});

it("negotiates by quality, then by wider locales, and last by the blank locale", async () => {
  const site = await matchingSite(
    "<negotiate>true</negotiate><use-locales>true</use-locales><store-in-cookie>true</store-in-cookie>",
  );
  const { headers } = await ask(site, "fr;q=0.2, ja, de-CH;q=0.5, *");
  expect(headers.location).toContain("/page.de.txt/de_CH/de");
  expect(String(headers["set-cookie"])).toBe("locale=de_CH");
  expect((await ask(site, "ja, fr;q=0")).headers.location).toContain("/page.txt//");
});

it("does not match when no locale has a source", async () => {
  const site = await matchingSite("<negotiate>true</negotiate><use-blank-locale>false</use-blank-locale>");
  expect((await ask(site, "ja, de;q=0.5")).status).toBe(404);
});
