import { defineGenerator, defineTransformer } from "../../pipeline/component.js";

/** Runs the JX template at `src`. */
export const jxGenerator = defineGenerator({
  name: "jx",
  javaClasses: ["org.apache.cocoon.generation.JXTemplateGenerator", "org.apache.cocoon.template.JXTemplateGenerator"],
  async generate(step, context) {
    const { runTemplate, templateFrom } = await import("./jx/template.js");
    const source = context.open(step.src);
    return runTemplate(templateFrom(source, await source.tree({ positions: true }), step, context), step, context);
  },
});

/** Runs its input as a JX template. */
export const jxTransformer = defineTransformer({
  name: "jx",
  javaClasses: [
    "org.apache.cocoon.transformation.JXTemplateTransformer",
    "org.apache.cocoon.template.JXTemplateTransformer",
  ],
  async transform(input, step, context) {
    const { runTemplate, templateFromInput } = await import("./jx/template.js");
    return runTemplate(templateFromInput(input, step, context), step, context);
  },
});
