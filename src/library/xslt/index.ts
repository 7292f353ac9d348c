/// <reference types="node" preserve="true" />

// imago/xslt: the engine without the server. Whatever is exported here must be kept.

import type { CompileOptions, Stylesheet } from "./api.js";
import { LocalStylesheet } from "./stylesheet.js";

export type { XmlNode } from "../../components/custom/api.js";
export { parseXml } from "../../components/custom/nodes.js";
export type {
  CompileOptions,
  EvaluateOptions,
  Result,
  Stylesheet,
  Transformation,
  TransformOptions,
  Value,
} from "./api.js";
export { evaluate } from "./xpath.js";

/** `stylesheet` is a path, a `file:` URL or, if it starts with "<", the text itself. */
export function compile(stylesheet: string | URL, options: CompileOptions = {}): Promise<Stylesheet> {
  return LocalStylesheet.compile(stylesheet, options);
}
