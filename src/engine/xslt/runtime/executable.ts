import type { QName } from "../../xml/names.js";
import type { SequenceType } from "../../xpath/syntax/tree.js";
import type { Type } from "../../xpath/typed/types.js";
import type { ByName, Program } from "../read/program.js";

// What a compiled stylesheet says of itself. It is all that is left of the Program when the stylesheet runs.

export interface Manifest
  extends Pick<
    Program,
    "uri" | "dialect" | "outputs" | "spaceRules" | "librarySpaceRules" | "privates" | "staticParameters"
  > {
  readonly defaultMode: QName;
  readonly globalContextItem: Program["globalContextItem"];
  /** Those in which a transformation can start. */
  readonly declaredModes: readonly QName[];
  /** For each declared mode, the accumulators that apply to the documents that start in it. */
  readonly modeAccumulators: ByName<readonly QName[]>;
}

export interface GlobalHead {
  readonly name: QName;
  readonly isParameter: boolean;
  readonly required: boolean;
  readonly type: Type;
}

export interface FunctionHead {
  readonly name: QName;
  /** One without a type is passed as an array, as is such a result. */
  readonly parameters: readonly (SequenceType | undefined)[];
  readonly as: SequenceType | undefined;
  readonly override: boolean;
  readonly isExslt: boolean;
}

export interface TemplateHead {
  readonly name: QName;
  readonly parameters: readonly { readonly name: QName }[];
}

export function byName<Value>(names: readonly QName[], values: readonly Value[]): ByName<Value> {
  return new Map(names.map(({ fingerprint }, index) => [fingerprint, values[index]]));
}
