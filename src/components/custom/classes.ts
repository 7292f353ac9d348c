import { type JavaClass, type JavaEnvironment, JavaObject, type JavaValue } from "../../engine/java/definition.js";
import { javaText } from "../../engine/java/objects.js";
import type { Context } from "../../pipeline/context.js";
import { isCarried } from "../java/carried.js";
import { dataOf, ForeignValue, objectFor } from "../java/values.js";
import { failureOf, importDefinition, importedDefinition } from "./modules.js";
import { refuseWaiting } from "./writer.js";

type Members = Record<string, unknown>;
type Constructor = new (...args: unknown[]) => Members;

/** Imports the classes that the sitemap declares, since a call of one cannot wait. */
export async function importSiteClasses({ sitemap }: Context): Promise<void> {
  for (const { module, location } of sitemap.classes ?? []) {
    if (module) await importDefinition(module.url).catch((thrown) => Promise.reject(failureOf(thrown, location)));
  }
}

/** Its own and those that it inherits, short of what every object or function has. */
function propertiesOf(owner: unknown): [string, PropertyDescriptor][] {
  if (!owner || owner === Object.prototype || owner === Function.prototype) return [];
  const builtIn = typeof owner === "function" ? ["length", "name", "prototype"] : ["constructor"];
  const own = Object.entries(Object.getOwnPropertyDescriptors(owner)).filter(
    ([name, { value }]) => /^[\w$]+$/.test(name) && !(builtIn.includes(name) && isBuiltIn(name, value)),
  );
  return [...propertiesOf(Object.getPrototypeOf(owner)), ...own];
}

/** A class may have a static method called `name` or `length`. */
const isBuiltIn = (name: string, value: unknown) => name === "constructor" || typeof value !== "function";

/** Finds the classes of a site's own, each behind the interface of those in the table. */
export function siteClassesOf(context: Context): (name: string) => JavaClass | undefined {
  const declarations = context.sitemap.classes ?? [];
  const definitionOf = (declaration: (typeof declarations)[number]) =>
    importedDefinition(declaration.module?.url ?? "") as (Members & Constructor) | undefined;
  const adapted = new Map<string, JavaClass | undefined>();
  const objects = new WeakMap<object, JavaValue>();

  function toJava(value: unknown): JavaValue {
    if (typeof value !== "object" || value === null) return typeof value === "function" ? null : (value ?? null);
    const own = declarations.find((each) => definitionOf(each)?.prototype === Object.getPrototypeOf(value));
    if (!own) return objectFor(value, toJava);
    if (!objects.has(value)) objects.set(value, new JavaObject(own.name, value));
    return objects.get(value);
  }

  function fromJava(value: JavaValue, environment: JavaEnvironment): unknown {
    if (value instanceof JavaObject && adapted.get(value.className)) return value.state;
    const isNodes = value instanceof Object && !(value instanceof JavaObject || value instanceof ForeignValue);
    if (isNodes && !Array.isArray(value)) return javaText(value);
    const data = dataOf(value, environment);
    return isCarried(data) ? data["java:object"].text : data;
  }

  function adapt(name: string): JavaClass | undefined {
    const declaration = declarations.find((each) => each.name === name);
    const definition = declaration && definitionOf(declaration);
    if (!definition) return undefined;

    function call(work: (args: unknown[]) => unknown, args: JavaValue[], environment: JavaEnvironment): JavaValue {
      if (!declaration?.module?.cacheable) context.uncacheable(`the class ${name} does not say that it is cacheable`);
      const given = args.map((each) => fromJava(each, environment));
      try {
        const result = work(given);
        refuseWaiting(result, `a method of ${name} cannot be async.`);
        return toJava(result);
      } catch (thrown) {
        throw failureOf(thrown, declaration?.location);
      }
    }
    const method = (key: string) => (owner: Members, args: JavaValue[], environment: JavaEnvironment) =>
      call((given) => (owner[key] as (...args: unknown[]) => unknown)(...given), args, environment);

    const statics: Record<string, (args: JavaValue[], environment: JavaEnvironment) => JavaValue> = {};
    const fields: Members = {};
    for (const [key, { value }] of propertiesOf(definition)) {
      if (typeof value !== "function") fields[`Object ${key}`] = toJava(value);
      else statics[`Object ${key}(Object...)`] = (args, environment) => method(key)(definition, args, environment);
    }
    const methods: Record<string, (owner: Members, ...args: never[]) => JavaValue> = {};
    for (const [key, { value }] of propertiesOf(definition.prototype)) {
      if (typeof value !== "function") continue;
      const run = method(key);
      // Declared without parameters, a method can be a bean's getter, or give the object's text.
      if (value.length === 0) {
        const result = key === "toString" ? "String" : "Object";
        methods[`${result} ${key}()`] = (owner, environment) => run(owner, [], environment);
      }
      methods[`Object ${key}(Object...)`] = run;
    }
    const construct = (args: JavaValue[], environment: JavaEnvironment) =>
      call((given) => new definition(...given), args, environment);
    const constructors = typeof definition === "function" ? { "(Object...)": construct } : undefined;
    return { name, constructors, statics, fields, methods } as JavaClass;
  }

  return (name) => {
    if (!adapted.has(name)) adapted.set(name, adapt(name));
    return adapted.get(name);
  };
}
