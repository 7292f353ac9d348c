import { expect, it } from "vitest";
import { sitemap, temporaryFolder, testSite } from "../support/site.js";

const redirect = (from: string, to: string) =>
  `<map:match pattern="${from}"><map:redirect-to uri="${to}"/></map:match>`;
const page = (pattern: string, src: string) =>
  `<map:match pattern="${pattern}"><map:generate src="${src}"/><map:serialize type="text"/></map:match>`;

function redirectingSite() {
  const outside = temporaryFolder({ "secret.xml": "<a>plum</a>" });
  const routes = [
    page("via/**", "cocoon:/{1}"),
    '<map:match pattern="sent/*"><map:read src="cocoon:/{1}"/></map:match>',
    '<map:match pattern="sub/**"><map:mount src="sub/" uri-prefix="sub"/></map:match>',
    page("menu", "menu.xml"),
    redirect("old", "older"),
    redirect("older", "menu?at=12:30"),
    redirect("filed", "context://menu.xml"),
    redirect("lost", "nowhere"),
    redirect("outside", `file://${outside}/secret.xml`),
    redirect("map", "context://sitemap.xmap"),
    redirect("refused", "http://unlisted.invalid/a.xml"),
    redirect("ping", "pong"),
    redirect("pong", "ping"),
    redirect("grow*", "grow{1}n"),
    redirect("to/**", "{1}"),
  ];
  return testSite({
    "sitemap.xmap": sitemap(routes.join("")),
    "sub/sitemap.xmap": sitemap(
      page("via/*", "cocoon:/{1}") + page("menu", "menu.xml") + redirect("near", "menu") + redirect("far", "/menu"),
    ),
    "menu.xml": "<a>teas</a>",
    "sub/menu.xml": "<a>cakes</a>",
  });
}

it("follows the redirects of a cocoon: source, caches the page, and shows an edit of the target", async () => {
  const { get, write } = await redirectingSite();
  expect((await get("/sub/via/near")).text).toBe("cakes");
  for (const path of ["/via/old", "/via/filed", "/sub/via/far"]) expect((await get(path)).text, path).toBe("teas");
  expect((await get("/via/old")).headers["cache-status"]).toContain("hit");
  expect((await get("/sent/filed")).headers["content-type"]).toContain("xml");
  write({ "menu.xml": "<a>coffees</a>" });
  for (const path of ["/via/old", "/via/filed"]) expect((await get(path)).text, path).toBe("coffees");
  expect((await get("/old")).status).toBe(302);
});

it("ends redirects that never arrive, and keeps their targets within the guard", async () => {
  const { get, log } = await redirectingSite();
  for (const [path, status, message] of [
    ["/via/ping", 500, "cocoon:/ping → cocoon:/pong → cocoon:/ping"],
    ["/via/grow", 500, "sub-request-depth"],
    ["/via/lost", 404, '"nowhere"'],
    ["/via/outside", 404, "--allow-path"],
    ["/sent/map", 404, "is a sitemap"],
    ["/via/refused", 500, "--allow-host unlisted.invalid:80"],
    ["/via/to/context://menu.xml", 404, "no pipeline matches"],
  ] as const) {
    expect((await get(path)).status, path).toBe(status);
    expect(log.at(-1), path).toContain(message);
  }
});
