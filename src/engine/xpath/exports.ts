import { nodeType } from "../xml/tree.js";
import { collationNamed } from "./collation.js";
import { fail } from "./error.js";
import * as atomize from "./runtime/atomize.js";
import * as axes from "./runtime/axes.js";
import * as calls from "./runtime/calls.js";
import * as checks from "./runtime/checks.js";
import * as collections from "./runtime/collections.js";
import { FunctionFinder } from "./runtime/function-lookup.js";
import * as indexes from "./runtime/indexes.js";
import * as items from "./runtime/items.js";
import * as nodes from "./runtime/nodes.js";
import * as operators from "./runtime/operators.js";
import * as sequences from "./runtime/sequences.js";
import * as slices from "./runtime/slices.js";
import { Exports } from "./typed/portable.js";
import { negate } from "./values/arithmetic.js";
import { xs } from "./values/atomic-types.js";
import { cast, castToList, isCastable, isCastableToList } from "./values/cast.js";
import { compareValues } from "./values/compare.js";
import { FunctionValue, untyped } from "./values/items.js";

/** All that the code of an expression may refer to, beside the functions of a library. */
export const XPATH_EXPORTS: Exports = new Exports({
  atomize,
  axes,
  calls,
  checks,
  collections,
  functionItems: { FunctionFinder, FunctionValue },
  lists: { castToList, isCastableToList },
  indexes,
  items,
  nodes,
  operators,
  sequences,
  slices,
  values: { cast, collationNamed, compareValues, fail, isCastable, negate, nodeType, untyped },
  walks: axes.WALKS,
  xs,
});
