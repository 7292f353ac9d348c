import { defineReader } from "../../../pipeline/component.js";
import { resourceReader } from "../resource.js";

/** Serves a folder that has no sitemap. `src` is a URL's path, decoded. */
export const folderReader = defineReader({
  name: "folder",
  javaClasses: [],
  read(step, context, instance) {
    const src = `context:/${step.src.split("/").map(encodeURIComponent).join("/")}`;
    return resourceReader.read({ ...step, src }, context, instance);
  },
});
