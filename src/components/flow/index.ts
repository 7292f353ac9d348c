import type { ComponentTable } from "../../sitemap/components.js";
import { jxGenerator, jxTransformer } from "./jx.js";

export const flowComponents: ComponentTable = {
  generator: [jxGenerator],
  transformer: [jxTransformer],
};
