import { defineGenerator } from "../../pipeline/component.js";
import { listFolder } from "./listing.js";

/** Lists the folder at `src`. */
export const directoryGenerator = defineGenerator({
  name: "directory",
  javaClasses: ["org.apache.cocoon.generation.DirectoryGenerator"],
  generate: (step, context) => listFolder(step, context),
});
