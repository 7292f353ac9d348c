// Finds a class's members by name, and calls them.
import { type JavaClass, type JavaEnvironment, JavaObject, type JavaValue, raise } from "./definition.js";
import { javaText, lineageOf } from "./objects.js";
import { classNamed } from "./table.js";

export interface Member {
  readonly kind: "constructor" | "static" | "method" | "field";
  readonly className: string;
  /** `new` for a constructor. */
  readonly name: string;
  /** Primitive types, full names, and either with `[]`. */
  readonly parameters: readonly string[];
  /** The last parameter is an array that takes the remaining arguments. */
  readonly isVariadic: boolean;
  readonly result: string;
  readonly run: (...args: JavaValue[]) => JavaValue;
}

export const OBJECT = "java.lang.Object";
export const STRING = "java.lang.String";

const fullName = (type: string) => (/^[A-Z]\w*(\[\])*$/.test(type) ? `java.lang.${type}` : type);

function memberOf(kind: Member["kind"], className: string, signature: string, run: Member["run"]): Member {
  const [head, list = ""] = signature.split(/[()]/);
  const [result, name] = kind === "constructor" ? [className, "new"] : head.split(" ");
  const parameters = (list.replace("...", "[]").match(/[^, ]+/g) ?? []).map(fullName);
  return { kind, className, name, parameters, isVariadic: list.endsWith("..."), result: fullName(result), run };
}

const declared = new WeakMap<JavaClass, Map<string, Member[]>>();

function declaredMembers(owner: JavaClass): Map<string, Member[]> {
  let members = declared.get(owner);
  if (members) return members;
  const list = (kind: Member["kind"], entries: Readonly<Record<string, Member["run"]>> = {}) =>
    Object.entries(entries).map(([signature, run]) => memberOf(kind, owner.name, signature, run));
  const all = [
    ...list("constructor", owner.constructors),
    ...list("static", owner.statics),
    ...list("method", owner.methods),
    ...Object.entries(owner.fields ?? {}).map(([key, value]) => memberOf("field", owner.name, key, () => value)),
  ];
  members = new Map();
  for (const member of all) members.set(member.name, [...(members.get(member.name) ?? []), member]);
  declared.set(owner, members);
  return members;
}

/** Those of the class first, and then what it inherits. */
export function membersNamed(className: string, name: string, environment?: JavaEnvironment): Member[] {
  const owners = name === "new" ? [className] : [...lineageOf(className, environment), OBJECT];
  return owners.flatMap((ownerName) => {
    const owner = classNamed(ownerName, environment);
    return (owner && declaredMembers(owner).get(name)) ?? [];
  });
}

/** The class whose methods a value has. */
export function classOf(value: JavaValue): string {
  if (value instanceof JavaObject) return value.className;
  if (typeof value === "string") return STRING;
  if (typeof value === "number") return "java.lang.Double";
  return typeof value === "boolean" ? "java.lang.Boolean" : OBJECT;
}

export function isInstance(value: JavaValue, type: string, environment?: JavaEnvironment): boolean {
  return type === OBJECT || lineageOf(classOf(value), environment).includes(type);
}

/** How an argument would be passed as a type: the lower the cost, the better it fits. */
export interface Fit {
  readonly cost: number;
  value(): JavaValue;
}

/** Each language has its own rules. Undefined if the argument cannot be passed so. */
export type Fitting<Argument> = (argument: Argument, type: string) => Fit | undefined;

function fitAll<Argument>(member: Member, args: readonly Argument[], fitting: Fitting<Argument>): Fit[] | undefined {
  const { parameters, isVariadic } = member;
  const fitEach = (some: readonly Argument[], typeAt: (index: number) => string) => {
    const fits = some.map((argument, index) => fitting(argument, typeAt(index)));
    return fits.every((fit) => fit !== undefined) ? fits : undefined;
  };
  const exact = args.length === parameters.length ? fitEach(args, (index) => parameters[index]) : undefined;
  const last = parameters.length - 1;
  if (exact || !isVariadic || args.length < last) return exact;
  const fixed = fitEach(args.slice(0, last), (index) => parameters[index]);
  const rest = fitEach(args.slice(last), () => parameters[last].slice(0, -2));
  return fixed && rest && [...fixed, { cost: costOf(rest) + 1, value: () => rest.map((fit) => fit.value()) }];
}

const costOf = (fits: readonly Fit[]) => fits.reduce((sum, fit) => sum + fit.cost, 0);

export interface Choice {
  readonly member: Member;
  readonly cost: number;
  readonly fits: readonly Fit[];
}

/** The overload that fits best. `args` leave out the object. */
export function choose<Argument>(
  members: readonly Member[],
  args: readonly Argument[],
  fitting: Fitting<Argument>,
): Choice | undefined {
  let best: Choice | undefined;
  for (const member of members) {
    const fits = fitAll(member, args, fitting);
    if (fits && (!best || costOf(fits) < best.cost)) best = { member, cost: costOf(fits), fits };
  }
  return best;
}

/** `target` is the object, for a method. What is void gives null. Throws JavaException. */
export function invoke({ member, fits }: Choice, target: JavaValue, environment: JavaEnvironment): JavaValue {
  const args = fits.map((fit, index) => {
    const type = member.parameters[index];
    const value = fit.value() ?? null;
    if (value === null && type !== OBJECT) raise("NullPointerException", `argument ${index + 1} of ${member.name}()`);
    return type === "java.lang.CharSequence" ? javaText(value, environment) : value;
  });
  if (member.kind === "method") {
    args.unshift(target instanceof JavaObject && member.className !== OBJECT ? target.state : target);
  }
  const result = member.run(...args, environment);
  if (member.result === "this") return target;
  if (member.kind !== "constructor") return member.result === "void" ? null : (result ?? null);
  return result instanceof JavaObject || member.className === STRING
    ? result
    : new JavaObject(member.className, result);
}
