import type { XmlNode } from "../../xml/node.js";
import { isBuiltIn, Library } from "../../xpath/compile/library.js";
import { type DynamicContext, FN_NAMESPACE } from "../../xpath/context.js";
import type { FunctionSet } from "../../xpath/functions/definition.js";
import { standardFunctions } from "../../xpath/functions/index.js";
import { isLaterFunction } from "../../xpath/functions/later.js";
import { compileXPath } from "../../xpath/index.js";
import { effectiveBoolean } from "../../xpath/runtime/items.js";
import { parseXPath } from "../../xpath/syntax/parser.js";
import { availabilityFunctions } from "../availability.js";
import type { Host } from "../engine.js";
import { extensionFunctions } from "../extensions/index.js";
import { callsIn } from "./dialect.js";
import { Place } from "./place.js";
import { type Scope, staticsOf } from "./scope.js";

const functions: FunctionSet[] = [
  ...extensionFunctions,
  {
    namespace: FN_NAMESPACE,
    functions: availabilityFunctions((name, arity): boolean => isBuiltIn(name, arity) || library.has(name, arity)),
  },
];
const library = new Library([...functions, ...standardFunctions]);

/** Section 3.12: whether the element is a part of the stylesheet. */
export function isUsed(node: XmlNode, outer: Scope): boolean {
  const element = new Place(node.tree, node.index);
  const condition = element.standard("use-when");
  if (condition === undefined) return true;
  const { reading } = outer;
  reading.needsSaxon();
  const options = { ...staticsOf(element, outer), functions };
  const later = callsIn(element.attempt(() => parseXPath(condition, options))).find(({ name, args }) =>
    isLaterFunction(name, args.length),
  );
  if (later) element.unsupported(`${later.name.lexical}() in use-when`);
  const dynamic = reading.host && dynamicContext(reading.host);
  return element.attempt(() => effectiveBoolean(compileXPath(condition, options)(undefined, { dynamic })));
}

function dynamicContext(host: Host): DynamicContext {
  const now = Date.now();
  return {
    document: (uri) => host.document(uri),
    text: (uri, encoding) => host.text(uri, encoding),
    grants: host.grants,
    collection: (uri) => host.collection(uri),
    message: (text) => host.message(text),
    now() {
      host.clockRead();
      return now;
    },
  };
}
