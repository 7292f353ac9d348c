import type { Problem } from "./addon.js";

// What the main thread asks of the add-ons on a render thread, and what it gets back.

export interface Order {
  readonly toolchain: string;
  readonly parameters: Readonly<Record<string, string>>;
}

export type Action =
  | { readonly kind: "validate" }
  | { readonly kind: "dependencies" }
  | ({ readonly kind: "check" } & Order)
  | ({ readonly kind: "compile"; readonly folder: string } & Order);

export interface Task {
  readonly action: Action;
  /** The URI of the document. */
  readonly source: string;
  /** The URLs of the add-ons. */
  readonly modules: readonly string[];
}

export interface Results {
  /** A document that cannot be parsed has no add-on. */
  validate: { readonly addon?: string; readonly problems: readonly Problem[] };
  /** The files that the add-on names. Those that it reads are among the outcome's dependencies. */
  dependencies: {
    readonly named: readonly { readonly uri: string; readonly exists: boolean }[];
    /** Places where the add-on only looked for a file, and found none. */
    readonly tried: readonly string[];
  };
  check: null;
  compile: string[];
}
