import { lookup } from "mime-types";
import { flag, setting } from "../../config/configuration.js";
import { defineReader } from "../../pipeline/component.js";
import type { Context } from "../../pipeline/context.js";
import type { Step } from "../../pipeline/plan.js";
import { numberParameter } from "../step-parameters.js";
import { refuseSecrets } from "./secrets.js";

/** A larger file is sent from the disk. */
const LARGEST_HELD = 1 << 20;

/** Sends `src` as it is. */
export const resourceReader = defineReader({
  name: "resource",
  javaClasses: ["org.apache.cocoon.reading.ResourceReader"],
  async read(step, context) {
    setResourceHeaders(step, context);
    const source = context.open(step.src);
    const file = source.file();
    if (file && !file.isFolder && !step.mimeType) refuseSecrets(file, context.site);
    const typeOf = (stated?: string): string =>
      step.mimeType || stated || lookup(file?.name ?? "") || "application/octet-stream";
    // What is merely sent is no document, however low that limit is set.
    if (file && !file.isFolder && file.size > Math.min(LARGEST_HELD, context.site.limits["document-size"])) {
      return { body: { path: file.path, size: file.size }, contentType: typeOf() };
    }
    const passed = await source.body?.();
    if (passed) return { body: passed.body, contentType: typeOf(passed.contentType) };
    const { bytes, contentType } = await source.content();
    return { body: bytes, contentType: typeOf(contentType) };
  },
});

/** The server answers ranges and conditions itself, and derives Expires from max-age on each response. */
export function setResourceHeaders(step: Step, context: Context): void {
  const { configuration } = step.declaration;
  const servesRanges = flag(step.parameters["byte-ranges"] ?? setting(configuration, "byte-ranges"), true);
  if (!servesRanges) context.setHeader("accept-ranges", "none");
  const milliseconds = numberParameter(step, "expires", setting(configuration, "expires")) ?? -1;
  if (milliseconds === 0) context.setHeader("expires", new Date(0).toUTCString());
  if (milliseconds > 0) context.setHeader("cache-control", `max-age=${Math.floor(milliseconds / 1000)}`);
}
