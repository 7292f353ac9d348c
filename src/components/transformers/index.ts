import type { Transformer } from "../../pipeline/component.js";
import { cincludeTransformer } from "./includes/cinclude.js";
import { includeTransformer } from "./includes/include.js";
import { xincludeTransformer } from "./includes/xinclude.js";
import { logTransformer } from "./log.js";
import { sqlTransformer } from "./sql.js";
import { xsltTransformer } from "./xslt.js";

export const transformers: readonly Transformer[] = [
  cincludeTransformer,
  includeTransformer,
  logTransformer,
  sqlTransformer,
  xincludeTransformer,
  xsltTransformer,
];
