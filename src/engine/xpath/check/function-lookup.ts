import { FunctionFinder } from "../runtime/function-lookup.js";
import { constant, DYNAMIC, instance, invoke, js, once } from "../typed/build.js";
import { asNumber } from "../typed/convert.js";
import type { Term } from "../typed/tree.js";
import { atomic, OPAQUE, one, optional } from "../typed/types.js";
import { xs } from "../values/atomic-types.js";
import { coerce, required } from "./coerce.js";
import type { Environment } from "./environment.js";

export function checkFunctionLookup([name, arity]: readonly Term[], { statics, focus, compiler }: Environment): Term {
  const wanted = [
    coerce(name, one(atomic(xs.QName)), required("argument 1 of function-lookup()")),
    asNumber(coerce(arity, one(atomic(xs.integer)), required("argument 2 of function-lookup()")), statics.dialect),
  ];
  const find = js(OPAQUE)`${once(instance(FunctionFinder, constant(statics)))}.find`;
  const place = focus ? [focus.item, focus.position, focus.size] : [];
  return invoke(optional({ kind: "function" }), find, DYNAMIC, compiler, ...wanted, ...place);
}
