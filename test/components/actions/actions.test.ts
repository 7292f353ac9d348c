import { describe, expect, it } from "vitest";
import { routingSite, say } from "../routing-site.js";

function action(javaClass: string, configuration: string) {
  return `<map:actions>
    <map:action name="it" src="org.apache.cocoon.acting.${javaClass}">${configuration}</map:action>
  </map:actions>`;
}

describe("actions", () => {
  it("requires the parameters that are listed, and whole rows of those with a star", async () => {
    const { text } = await routingSite(
      `<map:act type="it"><map:parameter name="parameters" value="id* size*"/>${say("{shop} {id7} {size7}")}</map:act>`,
      action("RequestParameterExistsAction", "<name>shop</name>"),
    );
    expect(await text("/?shop=a&id7=b&size7=c&id8=&size8=")).toBe("a b c");
    for (const query of ["id7=b&size7=c", "shop=a", "shop=a&id7=b", "shop=a&id7=b&size7=c&size8=d"]) {
      expect(await text(`/?${query}`)).toBe("nothing");
    }
  });

  it("keeps a request's line breaks from starting a header", async () => {
    const { get } = await routingSite(
      `<map:act type="set-header"><map:parameter name="X-Item" value="{request-param:v}"/></map:act>`,
    );
    expect((await get("/?v=a%0D%0AX-Other:+b")).headers["x-item"]).toBe("a%0D%0AX-Other: b");
  });

  it("refuses a name that no header can have", async () => {
    const { failure } = await routingSite(
      `<map:act type="set-header"><map:parameter name="X Item" value="a"/></map:act>`,
    );
    expect(await failure("/")).toContain("cannot be the name of a header");
  });

  it("tells clients how long to keep a page", async () => {
    const { get } = await routingSite(
      `<map:act type="it"/>`,
      action("HttpCacheAction", "<hours>1</hours><seconds>5</seconds>"),
    );
    expect((await get("/")).headers["cache-control"]).toBe("max-age=3605");
  });

  it("sets request attributes", async () => {
    const { text } = await routingSite(
      `<map:act type="it"><map:parameter name="skin" value="dark"/></map:act>${say("{request-attr:skin}")}`,
      action("SetterAction", `<parameter name="mode" value="request-attribute"/>`),
    );
    expect(await text("/")).toBe("dark");
  });

  it("finds no valid session, and no resource outside the site", async () => {
    const { text } = await routingSite(
      `<map:act type="session-isvalid">${say("valid")}</map:act>
       <map:act type="resource-exists" src="../">${say("exists")}</map:act>`,
    );
    expect(await text("/")).toBe("nothing");
  });

  it("clears the cache", async () => {
    const { get } = await routingSite(
      `<map:match pattern="clear"><map:act type="clear-cache">${say("cleared")}</map:act></map:match>`,
    );
    await get("/");
    expect((await get("/")).headers["cache-status"]).toBe("imago; hit");
    expect((await get("/clear")).text).toBe("cleared");
    expect((await get("/")).headers["cache-status"]).toBe("imago; fwd=miss");
  });
});
