import type { QName } from "../../xml/names.js";
import { Library } from "../../xpath/check/library.js";
import { FN_NAMESPACE, type StaticContext } from "../../xpath/context.js";
import { fail } from "../../xpath/error.js";
import { standardFunctions } from "../../xpath/functions/index.js";
import { localName, symbolOf } from "../read/packages/names.js";
import type { Names } from "./scope.js";

let xpathLibrary: Library | undefined;

/** What the expression of an xsl:evaluate sees (XSLT 3.0, 10.4.1): no global, and nothing private or of XSLT's own. */
export function targetNames(names: Names, privates: ReadonlySet<string>): Names {
  function refusal(name: QName, arity: number, statics: StaticContext): string | undefined {
    xpathLibrary ??= new Library(standardFunctions);
    if (name.uri === FN_NAMESPACE && !xpathLibrary.has(name, arity)) return "is a function of XSLT, and not of XPath";
    return privates.has(symbolOf("function", localName(statics, name), arity))
      ? 'is private. Give it visibility="public"'
      : undefined;
  }
  return {
    global: () => undefined,
    callee(name, arity, scope, statics) {
      const callee = names.callee(name, arity, scope, statics);
      if (!callee || callee.isMissing) return undefined;
      const why = refusal(name, arity, statics);
      return why ? { ...callee, isMissing: true, call: () => fail("XPST0017", `${name.lexical}() ${why}.`) } : callee;
    },
  };
}
