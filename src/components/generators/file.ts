import { defineGenerator } from "../../pipeline/component.js";

/** Emits the document at `src`. */
export const fileGenerator = defineGenerator({
  name: "file",
  javaClasses: ["org.apache.cocoon.generation.FileGenerator"],
  generate: (step, context) => context.open(step.src).tree(),
});
