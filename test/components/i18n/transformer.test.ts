import { expect, it } from "vitest";
import { sitemap, testSite } from "../../support/site.js";

const DECLARATION = `<map:transformers>
  <map:transformer name="i18n" src="org.apache.cocoon.transformation.I18nTransformer">
    <catalogues default="site">
      <catalogue id="site" name="messages" location="words"/>
      <catalogue id="made" name="made" location="cocoon:/made?from=words"/>
    </catalogues>
    <untranslated-text>??</untranslated-text>
  </map:transformer>
</map:transformers>`;

const PIPELINE = `
  <map:match pattern="made/made*.xml">
    <map:generate src="{request-param:from}/messages{1}.xml"/><map:serialize type="xml"/>
  </map:match>
  <map:match pattern="page">
    <map:generate src="page.xml"/>
    <map:transform type="i18n"><map:parameter name="locale" value="{request-param:locale}"/></map:transform>
    <map:serialize type="xml"/>
  </map:match>`;

const catalogue = (messages: Record<string, string>) =>
  `<catalogue>${Object.entries(messages)
    .map(([key, text]) => `<message key="${key}">${text}</message>`)
    .join("")}</catalogue>`;

async function translatingSite() {
  const site = await testSite({
    "sitemap.xmap": sitemap(PIPELINE, DECLARATION),
    "words/messages.xml": catalogue({ tea: "Tea", cups: "{n} of <b>{0}</b> \\{0}", rich: "<b>Hot</b><!--n--> tea" }),
    "words/messages_de.xml": catalogue({ tea: "Tee" }),
  });
  async function respond(markup, locale = "en_US", version = "2.1") {
    site.write({ "page.xml": `<p xmlns:i="http://apache.org/cocoon/i18n/${version}">${markup}</p>` });
    return site.get(`/page?locale=${locale}`);
  }
  const render = async (...given) => (await respond(...given)).text.replace(/^.*?<p>|<\/p>$/gs, "");
  return { ...site, respond, render };
}

it("translates text, attributes and expressions in either namespace", async () => {
  const { render } = await translatingSite();
  const markup = '<a x="rich" y="{tea}, {made:tea} \\{x\\}" i:attr="x" i:expr="y"><i:text>rich</i:text></a>';
  for (const version of ["2.0", "2.1"]) {
    expect(await render(markup, "de_CH", version)).toBe('<a x="Hot tea" y="Tee, Tee {x}"><b>Hot</b> tea</a>');
  }
});

it("uses untranslated-text only where there is nothing else to show", async () => {
  const { render } = await translatingSite();
  const markup = '<i:text key="no"/>|<i:text key="no">own</i:text>|<i:text>no</i:text><a x="no" i:attr="x"/>';
  expect(await render(markup)).toBe('??|own|no<a x="??"/>');
});

it("fills named and numbered places, and leaves the braces of a parameter as they are", async () => {
  const { render } = await translatingSite();
  const parameters = '<i:param name="n" type="number" pattern="00">7</i:param><i:param>{n}</i:param>';
  expect(await render(`<i:translate><i:text key="cups"/>${parameters}</i:translate>`)).toBe("07 of <b>{n}</b> {0}");
  expect(await render("<i:translate>A {0}<i:param><i:text>tea</i:text></i:param></i:translate>")).toBe("A Tea");
});

it("takes the first branch with which the locale begins", async () => {
  const { render } = await translatingSite();
  const markup =
    '<i:choose><i:when locale="de">1</i:when><i:when locale="de_CH">2</i:when></i:choose><i:if locale="en">3</i:if>.';
  expect([await render(markup, "de_CH"), await render(markup, "en"), await render(markup, "fr")]).toEqual([
    "1.",
    "3.",
    ".",
  ]);
});

it("writes each type of number as Java does", async () => {
  const { render } = await translatingSite();
  const cases = [
    ["en_US", 'value="007.50"', "007.50"],
    ["en_US", 'value="12345678901234567890"', "12,345,678,901,234,567,890"],
    ["en_US", 'value="2.345" fraction-digits="1"', "2.3"],
    ["en_US", 'value="-1234.5" type="currency"', "($1,234.50)"],
    ["en_US", 'value="123450" type="int-currency"', "$1,234.50"],
    ["en_US", 'value="123450" type="int-currency-no-unit"', "1,234.50"],
    ["en_US", 'value="1234.5" type="currency-no-unit" currency="ja_JP"', "1,234"],
    ["en_US", 'value="5" type="currency" currency="de_DE"', "5.00 €"],
    ["en_US", 'value="5" pattern="0.0 ¤¤"', "5.0 USD"],
    ["en_US", 'value="(25%)" src-pattern="#%;(#%)" pattern="0.00"', "-0.25"],
    ["de_DE", 'value="1.234,5" type="currency"', "1.234,50 €"],
    ["de_DE", 'value="0,25" type="percent"', "25%"],
    ["de_CH", 'value="1234.5"', "1'234.5"],
    ["xx", 'value="1234.5" type="currency"', "¤1,234.50"],
  ];
  for (const [locale, attributes, expected] of cases) {
    expect(await render(`<i:number ${attributes}/>`, locale), attributes).toBe(expected);
  }
});

it("reads and writes dates by style", async () => {
  const { render } = await translatingSite();
  const from = 'src-locale="en_US" value="Mar 1, 2020 3:04:05 PM"';
  expect(await render(`<i:date-time ${from}/>`, "de_DE")).toBe("01.03.2020 15:04:05");
  expect(await render(`<i:date ${from} pattern="FULL"/>`, "de_DE")).toBe("Sonntag, 1. März 2020");
  expect(await render('<i:time src-pattern="HH:mm" pattern="short"> 15:04 </i:time>')).toBe("3:04 PM");
});

it("does not cache a page that shows the present time", async () => {
  const { respond, get } = await translatingSite();
  await respond("<i:time/>");
  expect((await get("/page?locale=en_US")).headers["cache-status"]).not.toContain("hit");
});

it("shows an edit behind a cocoon: catalogue at once", async () => {
  const { render, write, get } = await translatingSite();
  expect(await render('<i:text catalogue="made">tea</i:text>', "fr")).toBe("Tea");
  write({ "words/messages_fr.xml": catalogue({ tea: "Thé" }) });
  expect((await get("/page?locale=fr")).text).toContain("Thé");
});

it("keeps a locale from naming a file outside the catalogue's folder", async () => {
  const { render, write } = await translatingSite();
  write({ "secret.xml": catalogue({ tea: "secret" }), "words/messages_x/keep": "" });
  expect(await render("<i:text>tea</i:text>", encodeURIComponent("x/../../secret"))).toBe("Tea");
});

it("names the cause of bad markup, values and catalogues", async () => {
  const { respond, write, log } = await translatingSite();
  const expectFailure = async (markup, cause) => {
    expect((await respond(markup)).status).toBe(500);
    expect(log.join("\n")).toContain(cause);
  };
  await expectFailure('<i:number value="many"/>', '"many" is not a number');
  await expectFailure('<i:number value="1" type="curency"/>', 'Did you mean "currency"?');
  await expectFailure('<i:date value="2020-03-01"/>', "does not fit the pattern");
  await expectFailure("<i:param/>", "belongs in <i18n:translate>");
  await expectFailure("<i:if/>", "needs a locale attribute");
  write({ "words/messages.xml": "<catalogue><entry/></catalogue>" });
  await expectFailure("<i:text>tea</i:text>", "may hold only <message");
});
