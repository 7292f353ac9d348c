/** A value on its way between a script and Java, as JSON. An object stays where it is, and goes by its number. */
export type Wire =
  | null
  | string
  | number
  | boolean
  | Wire[]
  | { readonly number: string }
  | { readonly java: number; readonly isWhole?: boolean }
  | { readonly script: number; readonly kind: ScriptKind };

export type ScriptKind = "undefined" | "array" | "date" | "function" | "object";

/** `thrown` is a Java exception. With neither, the script's own code has thrown while Java was calling it. */
export interface Reply {
  readonly value?: Wire;
  readonly thrown?: Wire;
}

export interface JavaGuest {
  /** Serves the host's questions about a script's value. Undefined if the script's code throws. */
  readonly answer: (question: string, script: number, args: string) => string | undefined;
  valueAt(script: number): unknown;
  handleOf(value: object): number | undefined;
}

/**
 * Makes Rhino's view of Java: `Packages`, the imports, and stand-ins for Java's objects. Like installObjectModel, it
 * is run inside the script's context and can use nothing else in this file. Only text passes to and from the host.
 */
export function installJava(send: (request: string) => string): JavaGuest {
  type Callable = (...args: unknown[]) => unknown;
  const globals = globalThis as Record<string, unknown>;
  // A script may import Java's classes of these names.
  const { Date, Number, Boolean } = globalThis;
  const ownValues: unknown[] = [];
  const ownNumbers = new Map<unknown, number>();
  const standIns = new Map<number | string, object>();
  const handles = new WeakMap<object, number>();
  const paths = new WeakMap<object, string>();
  let pending: unknown;

  function define(owner: object, name: string, value: unknown): void {
    Object.defineProperty(owner, name, { value, writable: true, configurable: true });
  }

  function kindOf(value: unknown): ScriptKind {
    if (value === undefined) return "undefined";
    if (typeof value === "function") return "function";
    if (Array.isArray(value)) return "array";
    return value instanceof Date ? "date" : "object";
  }

  function encode(value: unknown): Wire {
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (typeof value === "number") return { number: Object.is(value, -0) ? "-0" : String(value) };
    if (value instanceof String || value instanceof Number || value instanceof Boolean) return encode(value.valueOf());
    const java = handles.get(value as object);
    if (java !== undefined) return { java };
    const script = ownNumbers.get(value) ?? ownValues.push(value) - 1;
    ownNumbers.set(value, script);
    return { script, kind: kindOf(value) };
  }

  function decode(wire: Wire, ofText: (text: string) => unknown): unknown {
    if (typeof wire === "string") return ofText(wire);
    if (typeof wire !== "object" || wire === null) return wire;
    if (Array.isArray(wire)) return wire.map((item) => decode(item, ofText));
    if ("number" in wire) return Number(wire.number);
    return "java" in wire ? javaObject(wire.java, wire.isWhole) : ownValues[wire.script];
  }

  function ask(request: unknown[], ofText: (text: string) => unknown = (text) => text): unknown {
    const { value, thrown }: Reply = JSON.parse(send(JSON.stringify(request)));
    if (value !== undefined) return decode(value, ofText);
    if (thrown === undefined) throw pending;
    const javaException = decode(thrown, ofText);
    throw Object.assign(new Error(String(javaException)), { name: "JavaException", javaException });
  }

  /** `owner` is a value or, for what is static, a class's name in a list. */
  function member(owner: Wire, name: string): unknown {
    const kind = ask(["kind", owner, name]);
    if (kind === "method") return (...args: unknown[]) => ask(["call", owner, name, args.map(encode)], javaString);
    return kind === "property" ? ask(["get", owner, name], javaString) : undefined;
  }

  function javaObject(java: number, isWhole = false): object {
    const known = standIns.get(java);
    if (known) return known;
    const toPrimitive = (hint: string) => {
      const text = ask(["call", { java }, "toString", []]);
      return isWhole && hint !== "string" ? Number(text) : text;
    };
    const standIn = new Proxy(Object.create(null), {
      get(_target, name) {
        if (typeof name === "symbol") return name === Symbol.toPrimitive ? toPrimitive : undefined;
        // A list also serves as an array, which is what a site's own class may mean by it.
        if (/^(?:\d+|length)$/.test(name) && ask(["instanceof", { java }, "java.util.List"])) {
          const size = ask(["call", { java }, "size", []]) as number;
          if (name === "length") return size;
          return Number(name) < size ? ask(["call", { java }, "get", [name]], javaString) : undefined;
        }
        return member({ java }, name === "length$" ? "length" : name);
      },
      has: (_target, name) => typeof name === "string" && ask(["kind", { java }, name]) !== null,
      set(_target, name, value) {
        ask(["set", { java }, name, [encode(value)]]);
        return true;
      },
    });
    standIns.set(java, standIn);
    handles.set(standIn, java);
    return standIn;
  }

  const javaStrings: object = Object.create(String.prototype);

  /** An object, as in Rhino. There is one for each text, so that `==` holds between two of them. */
  function javaString(text: string): object {
    const standIn: object = standIns.get(text) ?? Object.setPrototypeOf(Object(text), javaStrings);
    standIns.set(text, standIn);
    return standIn;
  }

  function addMethod(owner: object, name: string, ofText?: (text: string) => unknown): void {
    const ownMethod = (owner as Record<string, Callable | undefined>)[name];
    define(owner, name, function (this: unknown, ...args: unknown[]) {
      const isForJavaScript = args.some((each) => each instanceof RegExp || typeof each === "function");
      if (ownMethod && isForJavaScript) return ownMethod.apply(this, args);
      return ask(["call", encode(this), name, args.map(encode)], ofText);
    });
  }

  for (const name of ask(["methods", "java.lang.String"]) as string[]) {
    if (name === "length" || name === "toString") continue;
    addMethod(javaStrings, name, javaString);
    // Rhino's JavaScript has no replaceAll, so a script means Java's.
    if (!(name in String.prototype) || name === "replaceAll") addMethod(String.prototype, name);
  }
  for (const name of ["intValue", "longValue", "doubleValue", "floatValue", "equals", "compareTo"]) {
    addMethod(Number.prototype, name);
  }
  for (const name of ["booleanValue", "equals"]) addMethod(Boolean.prototype, name);
  // What compileScript makes of `.length()`, since a string's `length` cannot be a method too.
  define(Object.prototype, "length$", function (this: { length: number | Callable }, ...args: unknown[]) {
    return typeof this === "string" || this instanceof String ? this.length : (this.length as Callable)(...args);
  });

  const toLog = (text: unknown = "") => void (globals.print as Callable)(text);
  const standardOutput = { print: toLog, println: toLog };

  /** A package or a class. Naming one that is not there is harmless, as scripts do it at their top. Using it is not. */
  function javaName(path: string): object {
    const construct = (args: unknown[]) => ask(["call", [path], "new", args.map(encode)], javaString) as object;
    const symbols: Record<symbol, unknown> = {
      [Symbol.hasInstance]: (value: unknown) => typeof value === "object" && ask(["instanceof", encode(value), path]),
      [Symbol.toPrimitive]: () => ask(["describe", [path]]),
    };
    // Not an arrow, so that `new` reaches it too.
    const name = new Proxy(function named() {}, {
      get(_target, key) {
        if (typeof key === "symbol") return symbols[key];
        if (path === "") return javaName(key);
        if (path === "java.lang.System" && (key === "out" || key === "err")) return standardOutput;
        return member([path], key === "length$" ? "length" : key) ?? javaName(`${path}.${key}`);
      },
      apply: (_target, _self, args) => construct(args),
      construct: (_target, args) => Object(construct(args)),
    });
    paths.set(name, path);
    return name;
  }

  const shortName = (path: string) => path.slice(path.lastIndexOf(".") + 1);
  const pathOf = (name: object) => paths.get(name) ?? "";

  globals.Packages = javaName("");
  for (const root of ["java", "javax", "org", "com", "net", "edu"]) globals[root] = javaName(root);
  globals.importClass = (...names: object[]) => {
    for (const name of names) globals[shortName(pathOf(name))] = name;
  };
  globals.importPackage = (...names: object[]) => {
    for (const path of names.flatMap((name) => ask(["import", pathOf(name)]) as string[])) {
      if (!(shortName(path) in globals)) globals[shortName(path)] = javaName(path);
    }
  };

  function answerFor(question: string, value: unknown, args: unknown[]): Wire {
    if (question === "text") return String(value);
    if (question === "number") return encode(Number(value));
    if (question === "items") return Array.from(value as unknown[], encode);
    if (question === "fill") return args.map((item, index) => ((value as unknown[])[index] = item)).length;
    const order = typeof value === "function" ? value(...args) : (value as { compare: Callable }).compare(...args);
    return encode(Number(order));
  }

  return {
    valueAt: (script) => ownValues[script],
    handleOf: (value) => handles.get(value),
    answer(question, script, args) {
      try {
        const given = decode(JSON.parse(args), question === "fill" ? String : javaString) as unknown[];
        return JSON.stringify(answerFor(question, ownValues[script], given));
      } catch (thrown) {
        pending = thrown;
        return undefined;
      }
    },
  };
}
