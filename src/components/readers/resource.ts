import { lookup } from "mime-types";
import { defineReader } from "../../pipeline/component.js";

/** A larger file is sent from the disk. */
const LARGEST_HELD = 1 << 20;

/** Sends `src` as it is. */
export const resourceReader = defineReader({
  name: "resource",
  javaClasses: ["org.apache.cocoon.reading.ResourceReader"],
  async read(step, context) {
    const source = context.open(step.src);
    const file = source.file();
    const typeOf = (stated?: string): string =>
      step.mimeType || stated || lookup(file?.name ?? "") || "application/octet-stream";
    if (file && !file.isFolder && file.size > LARGEST_HELD) {
      return { body: { path: file.path, size: file.size }, contentType: typeOf() };
    }
    const { bytes, contentType } = await source.content();
    return { body: bytes, contentType: typeOf(contentType) };
  },
});
