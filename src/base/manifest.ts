import { readFileSync } from "node:fs";

/** Imago's own package.json. */
export const manifest: { readonly description: string; readonly version: string } = JSON.parse(
  readFileSync(new URL("../../package.json", import.meta.url), "utf8"),
);
