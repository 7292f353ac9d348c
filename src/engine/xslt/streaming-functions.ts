import type { StaticContext } from "../xpath/context.js";
import { fail } from "../xpath/error.js";
import { define, type FunctionDefinition } from "../xpath/functions/definition.js";
import { resolveName } from "../xpath/names.js";
import type { Item, Sequence } from "../xpath/values/items.js";
import { localName } from "./read/packages/names.js";
import type { Phase } from "./runtime/accumulators.js";
import { copiesOf, snapshotsOf } from "./runtime/snapshots.js";
import { isStreamAvailable } from "./runtime/source-documents.js";
import type { Transformation } from "./runtime/transformation.js";

// The functions that XSLT 3.0 has for streaming (18). They work on whole trees.

function accumulatorAt(phase: Phase) {
  return (t: Transformation, statics: StaticContext, item: Item, name: string): Sequence => {
    const { fingerprint } = localName(statics, resolveName(name, statics.namespaces, "XTDE3340"));
    const accumulator = t.executable.accumulators.get(fingerprint);
    return t.accumulations.valueAt(
      t,
      accumulator ?? fail("XTDE3340", `no accumulator is named "${name}".`),
      item,
      phase,
    );
  };
}

const ON_NODE = { needs: ["dynamic", "static", "item"], steady: true } as const;
const COPYING = { needs: ["dynamic"], implied: "item" } as const;

export const streamingFunctions: readonly FunctionDefinition[] = [
  define("accumulator-before(xs:string) as item()*", accumulatorAt("start"), ON_NODE),
  define("accumulator-after(xs:string) as item()*", accumulatorAt("end"), ON_NODE),
  define("copy-of([item()*]) as item()*", (t: Transformation, items: Sequence) => copiesOf(t, items, true), COPYING),
  define("snapshot([item()*]) as item()*", snapshotsOf, COPYING),
  define("stream-available(xs:string?) as xs:boolean", isStreamAvailable, { needs: ["dynamic", "static"] }),
];
