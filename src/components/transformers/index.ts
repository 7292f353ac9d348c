import type { Transformer } from "../../pipeline/component.js";
import { logTransformer } from "./log.js";
import { sqlTransformer } from "./sql.js";
import { xsltTransformer } from "./xslt.js";

export const transformers: readonly Transformer[] = [logTransformer, sqlTransformer, xsltTransformer];
