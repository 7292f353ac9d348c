import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { imago } from "../support/cli.js";
import { temporaryFolder } from "../support/site.js";
import { bundledFiles } from "./files.js";

it("builds with no broken link", () => {
  const out = temporaryFolder();
  const { status, stdout, stderr } = imago("build", temporaryFolder(bundledFiles()), "--out", out);
  expect(status, stdout + stderr).toBe(0);
  expect(readFileSync(join(out, "docs/sitemap.html"), "utf8")).toContain("map:handle-errors");
});
