import type { ErrorData } from "../base/errors.js";
import type { Dependencies } from "../sources/dependencies.js";
import type { PackedTree } from "../engine/xml/pack.js";
import type { Output } from "./component.js";
import type { Effects } from "./effects.js";
import type { Plan } from "./plan.js";
import type { RequestData } from "./request.js";

/** What comes with any result. After a failure too it matters what was read, as a caller may go on. */
export interface Trace {
  readonly dependencies: Dependencies;
  /** The response headers that the steps set, by lower-case name. Cookies are not among them, but are effects. */
  readonly headers: Readonly<Record<string, string>>;
}

/** The tree after a plan's first stages. */
export interface Checkpoint extends Trace {
  readonly stages: number;
  readonly tree: PackedTree;
}

/** A plan to run on a render thread. */
export interface Job {
  readonly plan: Plan;
  readonly request: RequestData;
  /** For a tree, the serializer is left out. */
  readonly wants: "tree" | "bytes";
  /** The stages that need not run again. */
  readonly resume?: Checkpoint;
  /** When to report the last cacheable tree: "if-cut" means if a later step turns out not to be cacheable. */
  readonly checkpoint: "never" | "if-cut" | "always";
}

export interface Bytes {
  readonly output: Output;
  /** Changes with the content and its type. */
  readonly digest: string;
}

export type Product = { readonly tree: PackedTree } | Bytes;

/** How one step ran, for a request that is watched. */
export interface StepReport {
  /** With the time of its sub-requests. */
  ms: number;
  /** What the component says of itself, such as its XSLT engine. */
  note?: string;
  /** Set on the step at which the chain of keys stops. */
  uncacheable?: string;
}

/** How a job or a sub-request ended. */
export type Outcome = (Product | { readonly error: ErrorData }) &
  Trace & {
    readonly reports?: readonly (StepReport | undefined)[];
    /** A result that has any is private. A job that fails has none. */
    readonly effects?: Effects;
  };
