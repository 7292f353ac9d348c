import { describe, expect, it } from "vitest";
import { sitemap } from "../../support/site.js";
import {
  AS_TEXT,
  cachingSite,
  generate,
  HIT,
  LOG,
  match,
  parameter,
  queryPage,
  ROUTES,
  SQL,
  transform,
} from "./fixture.js";

const FLOW = `
  function me() { cocoon.sendPage("view", { user: cocoon.request.getHeader("x-user") }); }
  function token() { cocoon.sendPage("view", { user: Math.random() }); }
  function shared() {
    cocoon.response.setHeader("Cache-Control", "public, max-age=60");
    cocoon.sendPage("view", { user: "all" });
  }
  function cookies() {
    cocoon.response.addHeader("Set-Cookie", "a=0; Path=/");
    cocoon.response.addHeader("Set-Cookie", "a=1; Path=/");
    var cookie = cocoon.response.createCookie("b", "2");
    cookie.setPath("/b");
    cookie.setMaxAge(60);
    cookie.setSecure(true);
    cocoon.response.addCookie(cookie);
    var to = cocoon.request.getParameter("to");
    if (to == "away") cocoon.redirectTo("/away");
    else cocoon.sendPage(to, {});
  }
  function echo() {
    cocoon.response.addCookie(cocoon.response.createCookie("c", cocoon.request.getParameter("text")));
    cocoon.sendStatus(204);
  }`;

/** Shows a new number on each run, and sends it in the header that its `src` names. */
const TICKET = `export default {
  generate(step, context) {
    const id = Math.random();
    context.setHeader(step.src, step.src === "set-cookie" ? "id=" + id : "private");
    return (out) => out.element("p", {}, String(id));
  },
};`;

const setHeader = (name: string, value: string) => `<map:act type="set-header">${parameter(name, value)}</map:act>`;
const RANDOM = generate("random.xml") + SQL + AS_TEXT;
const ADDRESSED = generate("user.xml") + transform("xslt", parameter("user", "{request:remoteAddr}")) + AS_TEXT;

const EXPIRING = [
  parameter("expires", "access plus 1 hours"),
  match("flow/*", '<map:call function="{1}"/>'),
  match("acted/*", `${setHeader("Set-Cookie", "z=9")}<map:call function="{1}"/>`),
  match("view", `<map:generate type="jx" src="view.xml"/>${AS_TEXT}`),
  match("ticket/*", `<map:generate type="ticket" src="{1}"/>${LOG}${AS_TEXT}`),
  match("kept/**", generate("cocoon:/{1}") + AS_TEXT),
  match("random", RANDOM),
  match("told/*", setHeader("Cache-Control", "{1}") + RANDOM),
  match("forwarded", `${setHeader("Cache-Control", "private")}<map:redirect-to uri="cocoon:/random"/>`),
  match(
    "read",
    `${setHeader("Cache-Control", "no-store")}<map:read src="user.xml">${parameter("expires", "9000")}</map:read>`,
  ),
  match("greeted", setHeader("Set-Cookie", "n={request-param:n}") + RANDOM),
  match("address", ADDRESSED),
  match("public-address", setHeader("Cache-Control", "public, s-maxage=9, max-age=5") + ADDRESSED),
  match("styled/*", generate("{1}.xml") + transform() + AS_TEXT),
  match("included/*", `${generate("{1}.xml")}<map:transform type="include"/>${AS_TEXT}`),
].join("");

const HANDLED = `${match("handled", generate("broken.xml") + AS_TEXT)}
  <map:handle-errors when="always">${generate("user.xml")}<map:serialize type="text" status-code="200"/></map:handle-errors>`;

function expiringSite() {
  const pipelines = `${ROUTES}</map:pipeline><map:pipeline type="expires">${EXPIRING}
    </map:pipeline><map:pipeline type="expires">${parameter("expires", "access plus 1 hours")}${HANDLED}`;
  const components = '<map:generators><map:generator name="ticket" src="ticket.mjs"/></map:generators>';
  const flow = '<map:flow language="javascript"><map:script src="flow.js"/></map:flow>';
  return cachingSite({
    "sitemap.xmap": sitemap(pipelines, components).replace("<map:pipelines>", `${flow}$&`),
    "flow.js": FLOW,
    "ticket.mjs": TICKET,
    "view.xml": "<p>#{user}</p>",
    "user.xml": "<p><user/></p>",
    "random.xml": queryPage("select random() as n"),
    "broken.xml": "<p>",
    "file.xml": '<p><include href="broken.xml"/></p>',
    "pipeline.xml": '<p><include href="cocoon:/plain/broken"/></p>',
    "optional.xml": '<p><include href="absent.xml"/></p>',
    "fallback.xml": `<p xmlns:i="http://apache.org/cocoon/include/1.0">
      <i:include src="cocoon:/plain/broken"><i:fallback>sorry</i:fallback></i:include></p>`,
  });
}

describe("an expires pipeline", () => {
  it("gives no visitor another's private page, and lets no proxy do so", async () => {
    const { get } = await expiringSite();
    expect((await get("/random")).text).toBe((await get("/random")).text);
    for (const user of ["ann", "bob"]) {
      expect((await get("/flow/me", { headers: { "x-user": user } })).text).toBe(user);
    }
    const pages = [
      "flow/token",
      "ticket/set-cookie",
      "ticket/cache-control",
      "told/private",
      "told/no-store",
      "forwarded",
    ];
    for (const url of pages.flatMap((page) => [`/${page}`, `/kept/${page}`])) {
      const [first, second] = [await get(url), await get(url)];
      expect(second.text, url).not.toBe(first.text);
      expect(second.headers["cache-control"], url).toMatch(/^(?:max-age=3600, )?private$|^no-store$/);
    }
    const { text, headers } = await get("/ticket/set-cookie");
    expect(headers["set-cookie"]).toEqual([`id=${text}`]);
    expect((await get("/kept/ticket/set-cookie")).headers).not.toHaveProperty("set-cookie");
    expect((await get("/read")).headers["cache-control"]).toBe("no-store");
  });

  it("keeps the page behind an action that sets a cookie, but not the cookie", async () => {
    const { get } = await expiringSite();
    await get("/greeted?n=1");
    expect((await get("/greeted?n=2")).headers).toMatchObject({
      "cache-status": HIT,
      "set-cookie": ["n=2"],
      "cache-control": "max-age=3600, private",
    });
  });

  it("keeps no page that holds a failure, and gives it no lifetime", async () => {
    const { get } = await expiringSite();
    for (const url of ["/styled/file", "/styled/pipeline", "/included/fallback", "/kept/handled", "/handled"]) {
      const { status, headers } = await get(url);
      expect([url, status, headers["cache-control"], headers.expires]).toEqual([url, 200, "no-store", undefined]);
      if (url !== "/handled") expect((await get(url)).headers["cache-status"], url).not.toBe(HIT);
    }
    await get("/styled/optional");
    expect((await get("/styled/optional")).headers).toMatchObject({
      "cache-status": HIT,
      "cache-control": "max-age=3600, public",
    });
  });
});

it("sends a page as public only if a proxy can tell whom it is for", async () => {
  const { get } = await expiringSite();
  const controlOf = async (url: string, headers = {}) => (await get(url, { headers })).headers["cache-control"];
  expect(await controlOf("/random")).toBe("max-age=3600, public");
  expect(await controlOf("/random", { authorization: "Basic YTpi" })).toBe("max-age=3600, private");
  expect(await controlOf("/address")).toBe("max-age=3600, private");
  expect(await controlOf("/kept/address")).toBe("max-age=3600, private");
  expect(await controlOf("/public-address")).toBe("max-age=5, private");
  expect(await controlOf("/flow/shared")).toBe("public, max-age=60");
});

it("gives each cookie a line of its own, on pages, redirects and errors", async () => {
  const { get } = await expiringSite();
  const lines = ["z=9", "a=1; Path=/", "b=2; Max-Age=60; Path=/b; Secure"];
  for (const [to, status] of Object.entries({ view: 200, away: 302, "plain/broken": 500, handled: 200 })) {
    expect(await get(`/acted/cookies?to=${to}`)).toMatchObject({ status, headers: { "set-cookie": lines } });
  }
  expect((await get("/flow/echo?text=tea")).headers["set-cookie"]).toEqual(["c=tea"]);
  const refused = await get("/flow/echo?text=tea;Domain=example.org");
  expect([refused.status, refused.headers["set-cookie"]]).toEqual([500, undefined]);
});
