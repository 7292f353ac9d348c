import { qname } from "../../xml/names.js";
import { DOCUMENT } from "../../xml/tree.js";
import { coerce, required } from "../../xpath/check/coerce.js";
import type { Callee } from "../../xpath/check/environment.js";
import {
  call,
  constant,
  DYNAMIC,
  declare,
  js,
  lambda,
  list,
  NOTHING,
  newBinder,
  record,
  statements,
  use,
} from "../../xpath/typed/build.js";
import { asArray, asString } from "../../xpath/typed/convert.js";
import type { Term } from "../../xpath/typed/tree.js";
import { ANYTHING, atomic, ITEM, nodeOf, OPAQUE, one, STRING, type Type } from "../../xpath/typed/types.js";
import { xs } from "../../xpath/values/atomic-types.js";
import type { InstructionOf, MergeSource } from "../read/instructions.js";
import { currentMergeGroup, currentMergeKey, inputsOf, mergeGroups } from "../runtime/merging.js";
import { snapshotsOf } from "../runtime/snapshots.js";
import { sourceDocument, sourceDocuments } from "../runtime/source-documents.js";
import { changing } from "./context.js";
import { itemsOf, templateText, termOf } from "./expressions.js";
import { loop, sortKey } from "./loops.js";
import { type ExpressionScope, focusOn, localNamed, placed, type Scope, withLocal } from "./scope.js";

// xsl:merge and xsl:source-document (XSLT 3.0, 15 and 18.1).

/** The current merge group is seen only within its xsl:merge-action, so it is a variable that no stylesheet can name. */
const GROUP = qname("merge group");
const A_DOCUMENT = nodeOf({ nodeKind: DOCUMENT });
const KEY: Type = { item: atomic(xs.anyAtomicType), occurs: "any" };

export function merge({ sources, body }: InstructionOf<"merge">, scope: Scope): Term {
  const checked = sources.map((source) => placed(source.location, () => mergeSource(source, scope)));
  const groups = {
    list: call(ANYTHING, mergeGroups, DYNAMIC, list(checked)),
    type: ITEM,
    itemOf: (group: Term) => js(OPAQUE)`${group}.items[0]`,
  };
  const turns = loop(groups, scope, (inner, group) => scope.checking.body(body, withLocal(inner, GROUP, group)));
  return changing(scope, { rule: NOTHING }, turns);
}

function mergeSource(source: MergeSource, scope: Scope): Term {
  const { name, select, sorts, sortsFirst, takesSnapshots } = source;
  const selected = (inner: Scope): Term =>
    takesSnapshots ? call(ANYTHING, snapshotsOf, DYNAMIC, itemsOf(select, inner)) : itemsOf(select, inner);
  const anchors = anchorsOf(source, scope);
  const { item, position, size } = newBinder(anchors?.item ?? ITEM);
  const focus = { item: use(item), position: use(position), size: use(size) };
  const inputs = anchors
    ? call(OPAQUE, inputsOf, anchors, lambda([item, position, size], selected({ ...scope, focus })))
    : list([selected(scope)]);
  const keys = sorts.map((key) => placed(key.location, () => sortKey(key, { list: inputs, type: ITEM }, scope)));
  return record({ name: constant(name), inputs, keys: list(keys), sortsFirst: constant(sortsFirst) });
}

function anchorsOf({ forEachItem, forEachSource, accumulators, statics }: MergeSource, scope: Scope): Term | undefined {
  if (!forEachSource) return forEachItem && itemsOf(forEachItem, scope);
  const uris = coerce(termOf(forEachSource, scope), { item: STRING.item, occurs: "any" }, required("for-each-source"));
  const type: Type = { item: A_DOCUMENT, occurs: "any" };
  return call(type, sourceDocuments, DYNAMIC, constant(statics), asArray(uris), constant(accumulators));
}

/** current-merge-group() and current-merge-key(). */
export function mergeFunction(local: string, arity: number, scope: ExpressionScope): Callee | undefined {
  const group = (): Term => localNamed(scope, GROUP)?.value ?? NOTHING;
  if (local === "current-merge-key" && arity === 0) {
    return { parameters: [], result: KEY, call: () => call(KEY, currentMergeKey, group()) };
  }
  if (local !== "current-merge-group" || arity > 1) return undefined;
  return {
    parameters: [one(STRING.item)].slice(0, arity),
    result: ANYTHING,
    call(args, { statics }) {
      const names = args.map((name) => coerce(name, one(STRING.item), required("argument 1 of current-merge-group()")));
      return call(ANYTHING, currentMergeGroup, group(), ...names.map((name) => asString(name, statics.dialect)));
    },
  };
}

export function withSourceDocument(
  { href, accumulators, body, statics }: InstructionOf<"source-document">,
  scope: Scope,
): Term {
  const { item } = newBinder(nodeOf({}));
  const node = call(
    item.type,
    sourceDocument,
    DYNAMIC,
    constant(statics),
    templateText(href, scope),
    constant(accumulators),
  );
  const inner = scope.checking.body(body, { ...scope, focus: focusOn(use(item)) });
  return changing(scope, { rule: NOTHING }, statements([declare(item, node), inner]));
}
