import { coerce, required } from "../../xpath/check/coerce.js";
import { call, constant, DYNAMIC, list, record } from "../../xpath/typed/build.js";
import { asArray } from "../../xpath/typed/convert.js";
import type { Term } from "../../xpath/typed/tree.js";
import { ANYTHING, atomic, ITEM, NODE, one, optional, STRING } from "../../xpath/typed/types.js";
import { xs } from "../../xpath/values/atomic-types.js";
import type { SequenceType } from "../../xpath/values/sequence-types.js";
import type { Expression, InstructionOf } from "../read/instructions.js";
import { buildSequence } from "../runtime/construct.js";
import { joinMaps, mapOfEntry } from "../runtime/maps.js";
import { type TargetSite, evaluateTarget } from "../runtime/xsl-evaluate.js";
import { itemsOf, templateText, termOf } from "./expressions.js";
import { placed, type Scope } from "./scope.js";
import { writerOf } from "./strings.js";
import { conformed, sequenceOf, valueOfBinding } from "./values.js";

// The instructions that give a value, and no nodes: xsl:evaluate and those for maps (XSLT 3.0, 10.4 and 21.3).

export function valueOfMap({ body }: InstructionOf<"map">, scope: Scope): Term {
  return call(one(ITEM), joinMaps, call(ANYTHING, buildSequence, DYNAMIC, writerOf(body, scope)));
}

export function valueOfMapEntry(entry: InstructionOf<"map-entry">, scope: Scope): Term {
  const key = coerce(termOf(entry.key, scope), one(atomic(xs.anyAtomicType)), required("the key of xsl:map-entry"));
  return call(one(ITEM), mapOfEntry, key, asArray(sequenceOf(entry, scope)));
}

export function valueOfEvaluate(instruction: InstructionOf<"evaluate">, scope: Scope): Term {
  const { xpath, as, baseUri, schemaAware, contextItem, namespaceContext, withParams, parameters, statics } =
    instruction;
  const attribute = (name: string, given: Expression | undefined, type: SequenceType, errorCode?: string) =>
    given && coerce(termOf(given, scope), type, required(`the ${name} of xsl:evaluate`, errorCode));
  const site: TargetSite = { statics, names: parameters.map(({ name }) => name) };
  const target = record({
    xpath: attribute("xpath", xpath, one(STRING.item)),
    baseUri: baseUri && templateText(baseUri, scope),
    schemaAware: schemaAware && templateText(schemaAware, scope),
    contextItem: attribute("context-item", contextItem, optional(ITEM), "XTTE3210"),
    namespaceContext: attribute("namespace-context", namespaceContext, one(NODE), "XTTE3170"),
    withParams: withParams && itemsOf(withParams, scope),
    values: list(
      parameters.map((each) => placed(each.location, () => asArray(valueOfBinding(each, scope, "XTTE0590")))),
    ),
  });
  const result = call(ANYTHING, evaluateTarget, DYNAMIC, constant(site), target);
  return conformed(result, { as, requirement: required("the result of xsl:evaluate") });
}
