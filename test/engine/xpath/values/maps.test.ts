import fc from "fast-check";
import { expect, it } from "vitest";
import { MapItem } from "../../../../src/engine/xpath/values/maps.js";

const contents = (map) => map.entries().map(({ key, value }) => [key, value]);

it("changes a map as a copy of it would change, and leaves every earlier one as it was", () => {
  const change = fc.record({ from: fc.nat(), key: fc.nat(60), removes: fc.boolean() });
  const property = fc.property(fc.nat(40), fc.array(change, { size: "medium" }), (size, changes) => {
    const first = Array.from({ length: size }, (_, key) => [key, [key]]);
    const versions = [[MapItem.of(first), new Map(first)]];
    for (const { from, key, removes } of changes) {
      const [map, model] = versions[from % versions.length];
      const copy = new Map(model);
      if (removes) copy.delete(key);
      else copy.set(key, [from]);
      versions.push([removes ? map.remove(key) : map.put(key, [from]), copy]);
    }
    for (const [map, model] of versions) expect([map.size, contents(map)]).toEqual([model.size, [...model]]);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

it("keeps apart the many maps that are made from one", () => {
  const base = MapItem.of([["a", [1]]]);
  const made = Array.from({ length: 2000 }, (_, key) => base.put(key, [key]));
  expect(made.every((map, key) => map.get(key)[0] === key && !map.get(key + 1) && map.get("a"))).toBe(true);
  expect(contents(base)).toEqual([["a", [1]]]);
});

it("builds a large map key by key", () => {
  let map = MapItem.of();
  for (let key = 0; key < 50_000; key++) map = map.put(key, [key]);
  expect([map.size, map.get(49_999), map.get(1024), map.get(50_000)]).toEqual([50_000, [49_999], [1024], undefined]);
});
