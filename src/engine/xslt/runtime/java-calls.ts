import { type JavaEnvironment, JavaException, type JavaValue } from "../../java/definition.js";
import { type Choice, choose, classOf, invoke, isInstance, membersNamed } from "../../java/members.js";
import { classNamed } from "../../java/table.js";
import { fail } from "../../xpath/error.js";
import type { Sequence } from "../../xpath/values/items.js";
import type { JavaName } from "../java/names.js";
import { Conversions } from "../java/values.js";
import type { Transformation } from "./transformation.js";

/** The calls of Java in one transformation. */
class JavaCalls {
  readonly environment: JavaEnvironment;
  readonly #conversions: Conversions;
  /** Xalan makes one object of a class for the methods that are called without one. Saxon makes none. */
  readonly #defaultObjects: Map<string, JavaValue> | undefined;

  constructor({ run: { host }, dialect }: Transformation) {
    const uncached = (read: () => number) => () => {
      host.clockRead();
      return read();
    };
    this.environment = host.java ?? { now: uncached(Date.now), random: uncached(Math.random), file: () => undefined };
    this.#conversions = new Conversions(dialect.javaByPackage, this.environment);
    this.#defaultObjects = dialect.javaByPackage ? new Map() : undefined;
  }

  call(name: JavaName, args: readonly Sequence[]): Sequence {
    const [choice, target] = this.#resolve(name, args);
    const result = invoke(choice, target, this.environment);
    if (name.voidGivesObject && choice.member.result === "void") return args[0] ?? [];
    return this.#conversions.toItems(result, choice.member.result);
  }

  #resolve({ className, member }: JavaName, args: readonly Sequence[]): [Choice, target: JavaValue] {
    const { environment } = this;
    const { fit } = this.#conversions;
    if (className !== undefined && !classNamed(className, environment)) {
      fail("XTDE1425", `Imago has no equivalent of the Java class ${className}. See "Java's classes" in the manual.`);
    }
    const members = className === undefined ? [] : membersNamed(className, member, environment);
    const statics = members.filter(({ kind }) => kind !== "method");
    const asStatic = choose(statics, args, fit);
    if (asStatic?.cost === 0 || (asStatic && statics.length === members.length)) return [asStatic, null];

    const target = args.length > 0 ? this.#conversions.targetOf(args[0], className) : null;
    const isOwn = target !== null && (className === undefined || isInstance(target, className, environment));
    const methods = isOwn ? membersNamed(classOf(target), member, environment) : [];
    const asMethod = choose(
      methods.filter(({ kind }) => kind === "method"),
      args.slice(1),
      fit,
    );
    if (asMethod && !(asStatic && asStatic.cost < 10)) return [asMethod, target];
    if (asStatic) return [asStatic, null];

    const withoutObject = className !== undefined && !isOwn && choose(members, args, fit);
    const object = withoutObject && this.#defaultObject(className);
    if (withoutObject && object) return [withoutObject, object];
    if (className === undefined && target === null) fail("XTDE1420", `${member}() is called on no Java object.`);
    const what = member === "new" ? "constructor" : `method ${member}()`;
    const fitting = members.length + methods.length > 0 ? " that takes these arguments" : "";
    return fail("XTDE1425", `Imago's equivalent of ${className ?? classOf(target)} has no ${what}${fitting}.`);
  }

  #defaultObject(className: string): JavaValue {
    const objects = this.#defaultObjects;
    if (objects && !objects.has(className)) {
      const choice = choose(membersNamed(className, "new", this.environment), [], this.#conversions.fit);
      objects.set(className, choice && invoke(choice, null, this.environment));
    }
    return objects?.get(className);
  }
}

const known = new WeakMap<Transformation, JavaCalls>();

function callsOf(t: Transformation): JavaCalls {
  const calls = known.get(t) ?? new JavaCalls(t);
  known.set(t, calls);
  return calls;
}

export function callJava(t: Transformation, name: JavaName, args: readonly Sequence[]): Sequence {
  try {
    return callsOf(t).call(name, args);
  } catch (thrown) {
    if (!(thrown instanceof JavaException)) throw thrown;
    return fail("XTDE1420", `the Java call ${name.member}() threw ${thrown.message}`);
  }
}
