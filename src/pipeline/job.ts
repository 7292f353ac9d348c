import type { ErrorData } from "../errors.js";
import type { Dependencies } from "../sources/dependencies.js";
import type { PackedTree } from "../xml/pack.js";
import type { Output } from "./component.js";
import type { Plan } from "./plan.js";
import type { RequestData } from "./request.js";

/** A plan to run on a render thread. */
export interface Job {
  readonly plan: Plan;
  readonly request: RequestData;
  /** For a tree, the serializer is left out. */
  readonly wants: "tree" | "bytes";
}

export type Product = { readonly tree: PackedTree } | { readonly output: Output };

/** How a job or a sub-request ended. What was read matters after a failure too, as a caller may go on. */
export type Outcome = (Product | { readonly error: ErrorData }) & {
  readonly dependencies: Dependencies;
  /** The response headers that the steps set, by lower-case name. */
  readonly headers: Readonly<Record<string, string>>;
};
