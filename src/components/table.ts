import type { Action, InputModule, Matcher, Selector } from "../pipeline/routing-component.js";
import type { StageComponents } from "../pipeline/run.js";

export interface Components extends StageComponents {
  matcher: Matcher;
  selector: Selector;
  action: Action;
  module: InputModule;
}

/** Components by kind. */
export type ComponentTable = { readonly [Kind in keyof Components]?: readonly Components[Kind][] };
