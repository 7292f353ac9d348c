import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, it, onTestFinished, vi } from "vitest";
import { sitemap } from "../../support/site.js";
import { AS_TEXT, cachingSite, match } from "./fixture.js";

/** Marks its start, and goes on once the gate of its name is open. The name is its `src`, or else a parameter. */
const GATED = `import { existsSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
export default {
  cacheable: true,
  async generate(step, context) {
    const name = step.src || context.request.parameter("name");
    writeFileSync(step.parameters.folder + name + ".started", "");
    while (!existsSync(step.parameters.folder + name + ".open")) await setTimeout(10);
    return (out) => out.element("p", {}, name);
  },
};`;

/** Holds the only thread, and computes meanwhile, so that the next jobs stand in line. */
const BUSY = GATED.replace("await setTimeout(10)", "continue");

async function gatedSite(code: string, workers: number) {
  const site = await cachingSite({ "gated.mjs": code }, { workers });
  const steps = `<map:generate type="gated" src="{1}"><map:parameter name="folder" value="${site.folder}/"/></map:generate>`;
  const components = '<map:generators><map:generator name="gated" src="gated.mjs"/></map:generators>';
  site.write({ "sitemap.xmap": sitemap(match("gated/*", steps + AS_TEXT), components) });
  return {
    ...site,
    // Not vi.waitUntil, which would move the fake timers on.
    started: async (name: string) => {
      while (!existsSync(join(site.folder, `${name}.started`))) await setTimeout(10);
    },
    open: (...names: string[]) => site.write(Object.fromEntries(names.map((name) => [`${name}.open`, ""]))),
  };
}

/** Has the waiting requests' patience run out only when the test says. */
function holdTimers() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
}

it("builds a slow page once for 200 requests that differ in what it does not read", async () => {
  const { get, started, open, runs } = await gatedSite(GATED, 2);
  holdTimers();
  const responses = Array.from({ length: 200 }, (_, n) => get(`/gated/a?utm=${n}`, { headers: { cookie: `id=${n}` } }));
  await started("a");
  await vi.advanceTimersByTimeAsync(2000);
  open("a");
  expect(new Set((await Promise.all(responses)).map(({ text }) => text))).toEqual(new Set(["a"]));
  expect(runs("gated")).toBe(1);
});

it("builds variants side by side, also while the first request's own is stuck", async () => {
  const { get, started, open } = await gatedSite(GATED, 4);
  holdTimers();
  open("quick");
  // One by one, as the first that waits is the one to go ahead.
  const responses = [];
  for (const name of ["stuck", "quick", "b", "c"]) {
    responses.push(get(`/gated/?name=${name}`));
    await started("stuck");
    await setTimeout(100);
  }
  await vi.advanceTimersByTimeAsync(3000);
  await Promise.all([started("b"), started("c")]);
  open("stuck", "b", "c");
  expect((await Promise.all(responses)).map(({ text }) => text)).toEqual(["stuck", "quick", "b", "c"]);
});

it("takes a request out of the line when its client has gone, unless another waits for its build", async () => {
  const { get, started, open, runs, log } = await gatedSite(BUSY, 1);
  const first = get("/gated/first");
  await started("first");
  const gone = { isAbandoned: () => true };
  const [alone, leader, follower] = [get("/gated/a", gone), get("/gated/b", gone), get("/gated/b")];
  expect((await alone).status).toBe(499);
  open("first", "b");
  expect((await Promise.all([first, leader, follower])).map(({ text }) => text)).toEqual(["first", "b", "b"]);
  expect(runs("gated")).toBe(2);
  expect(log.join("\n")).not.toContain("IMAGO_BUSY");
});
