import type { CustomModule, Declaration } from "../pipeline/plan.js";
import type { Action, InputModule, Matcher, Selector } from "../pipeline/routing-component.js";
import type { StageComponents } from "../pipeline/run.js";
import type { Source } from "../sources/source.js";
import type { Sources } from "../sources/sources.js";

export interface Components extends StageComponents {
  matcher: Matcher;
  selector: Selector;
  action: Action;
  module: InputModule;
}

/** Components by kind. */
export type ComponentTable = { readonly [Kind in keyof Components]?: readonly Components[Kind][] };

/** Gives a sitemap the components that its declarations stand for. */
export interface ComponentLookup {
  find<Kind extends keyof Components>(kind: Kind, declaration: Declaration): Components[Kind] | undefined;
  /** Throws if there is none. */
  get<Kind extends keyof Components>(kind: Kind, declaration: Declaration): Components[Kind];
  /** Imports one of a site's own, and checks that it is of this kind. */
  load(kind: string, source: Source, sources: Sources): Promise<CustomModule>;
}
