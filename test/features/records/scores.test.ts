import { Readable } from "node:stream";
import { expect, it, onTestFinished } from "vitest";
import { layoutOf } from "../../../dist/features/records/fields.js";
import { importRecords } from "../../../dist/features/records/import.js";
import { openRecords } from "../../../dist/features/records/open.js";
import { temporaryFolder } from "../../support/site.js";

it("weighs a word that 10,000 records have, as long as most have not", async () => {
  const texts = ["rare tea x x", "rare tea tea tea", ...Array(10_000).fill("tea"), ...Array(12_000).fill("x")];
  const input = Readable.from([Buffer.from(`<all>${texts.map((text) => `<r>${text}</r>`).join("")}</all>`)]);
  const store = openRecords({ stateFolder: temporaryFolder({}) });
  onTestFinished(() => store.close());
  await importRecords(store, { name: "c", layout: layoutOf({ record: "/all/r" }), input });
  const terms = ["rare", "tea"].map((word) => ({ words: [word], isPrefix: false }));
  const best = await store.read("c", (view) => view.best(terms, 0, 10));
  expect(best.map(({ position }) => position)).toEqual([2, 1]);
});
