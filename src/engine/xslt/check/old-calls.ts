import type { QName } from "../../xml/names.js";
import type { Callee, Environment } from "../../xpath/check/environment.js";
import { FN_NAMESPACE } from "../../xpath/context.js";
import { fail } from "../../xpath/error.js";
import { asString } from "../../xpath/typed/convert.js";
import type { Term } from "../../xpath/typed/tree.js";
import { holds, isArray } from "../../xpath/typed/types.js";
import { xs } from "../../xpath/values/atomic-types.js";

/** Saxon 9.1 may have had a function in one of these, so that one which we lack is no mistake. */
const EXTENSIONS = /java|xalan|saxon|exslt\.org|^[^:]*$/;

/** These took nothing but strings. */
const EXACTING = ["substring", "translate", "compare", "string-to-codepoints", "normalize-unicode"];

const NOT_TEXT = [xs.decimal, xs.double, xs.float, xs.boolean, xs.date, xs.dateTime, xs.time];

/** Finds the static errors that Saxon 9.1 found in function calls. Most then took any value for a string. */
export function withOldCalls(env: Environment, note: (code: string, message: string) => void): Environment {
  const { dialect } = env.statics;

  function converted(value: Term, { parameters }: Callee, index: number, name: QName): Term {
    const type = parameters[index];
    const wantsString = type?.item.kind === "atomic" && type.item.type === xs.string && !isArray(type);
    if (!wantsString || value.occurs !== "one" || !NOT_TEXT.some((each) => holds(value, each))) return value;
    note("XPTY0004", `argument ${index + 1} of ${name.lexical}() must be a string. Put string() around it.`);
    return name.uri === FN_NAMESPACE && EXACTING.includes(name.local) ? value : asString(value, dialect);
  }

  return {
    ...env,
    callee(name, arity) {
      const callee = env.callee(name, arity);
      if (!callee) return undefined;
      if (callee.isMissing && !EXTENSIONS.test(name.uri)) {
        fail("XPST0017", `there is no function ${name.lexical}() with ${arity} argument${arity === 1 ? "" : "s"}.`);
      }
      return {
        ...callee,
        call: (args, inner) =>
          callee.call(
            args.map((value, at) => converted(value, callee, at, name)),
            inner,
          ),
      };
    },
  };
}
