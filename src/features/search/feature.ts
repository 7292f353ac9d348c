import { defineGenerator } from "../../pipeline/component.js";
import type { Feature } from "../../site/feature.js";

const generator = defineGenerator({
  name: "search",
  javaClasses: [],
  generate: async (step, context) => (await import("./generator/search.js")).generateSearch(step, context),
});

export const search: Feature = { name: "search", components: { generator: [generator] } };
