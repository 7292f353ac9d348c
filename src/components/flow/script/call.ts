import { createContext, Script } from "node:vm";
import { stringifySetCookie } from "cookie";
import { childrenNamed } from "../../../config/configuration.js";
import { ImagoError, type Location, messageOf } from "../../../base/errors.js";
import type { Context } from "../../../pipeline/context.js";
import type { Step } from "../../../pipeline/plan.js";
import { withContext } from "../../../pipeline/threads/tasks.js";
import type { Forward } from "../../../sitemap/routing.js";
import { classNames } from "../../../engine/java/table.js";
import { importSiteClasses } from "../../custom/classes.js";
import { javaEnvironment } from "../../java-environment.js";
import { beanProperty, EMPTY_SESSION, type Methods, requestMethods } from "../request-methods.js";
import { type CompiledScript, unsupportedMessage } from "./compile.js";
import { installJava } from "./java-guest.js";
import { JavaHost } from "./java-host.js";
import { lackingClassMessage } from "./java-names.js";
import { loadScript } from "./load.js";
import { type Bridge, type Guest, installObjectModel } from "./object-model.js";

const objectModel = new Script(`"use strict"; [${installObjectModel.toString()}, ${installJava.toString()}]`, {
  filename: "flow",
});

/** What a function has asked for. With no forward, the status is the whole answer. */
interface Ending {
  readonly forward: Forward | undefined;
  readonly status: number | undefined;
}

/** The task of a flow route. */
export const callFlow = withContext(async (call: Step, context) => {
  const started = performance.now();
  try {
    await importSiteClasses(context);
    return { ...new FlowCall(call, context).run(), ms: performance.now() - started };
  } catch (error) {
    throw ImagoError.from(error).within({ label: `map:call function="${call.src}"`, location: call.location });
  }
});

/** One call of a flowscript function, with globals of its own. */
class FlowCall {
  // With no prototype, since the host's Object would lead to the host's Function.
  readonly #globals = createContext(Object.create(null), { codeGeneration: { strings: false, wasm: false } });
  readonly #guest: Guest;
  readonly #java: JavaHost;
  readonly #beans: Readonly<Record<string, Methods>>;
  readonly #scripts = new Map<string, CompiledScript>();
  readonly #attributes = new Map<string, string>();
  readonly #headers = new Map<string, string>();
  /** Cocoon's own scripts, which were passed over. They are the likely cause when a name is not defined. */
  readonly #skipped: string[] = [];
  #status: number | undefined;
  #answer: { forward?: Forward } | undefined;
  /** Once set, the script's own `catch` cannot undo it. */
  #end: ImagoError | "exit" | undefined;

  constructor(
    private readonly step: Step,
    private readonly context: Context,
  ) {
    this.#beans = { request: requestMethods(context), session: EMPTY_SESSION };
    const siteClasses = context.sitemap.classes?.map(({ name }) => name) ?? [];
    this.#java = new JavaHost(javaEnvironment(context), [...classNames(), ...siteClasses], () => this.#guest);
    const [install, withJava]: [typeof installObjectModel, typeof installJava] = objectModel.runInContext(
      this.#globals,
    );
    this.#guest = install(this.#bridge, withJava);
  }

  run(): Ending {
    const { src: name, declaration, location } = this.step;
    this.context.holdsPrivate("flowscript runs for each visitor");
    for (const { attributes } of childrenNamed(declaration.configuration, "script")) {
      if (!this.#end) this.#load(attributes.src ?? "");
    }
    if (!this.#end) {
      // The name may come from the request, so it must not reach a built-in function.
      if (![...this.#scripts.values()].some(({ names }) => names.includes(name))) throw this.#undeclared();
      this.#watch(() => this.#guest.call(name));
    }
    if (this.#end instanceof ImagoError) throw this.#end;
    if (!this.#answer && this.#status === undefined) {
      const message = `the function "${name}" sent nothing. Call cocoon.sendPage, redirectTo or sendStatus.`;
      throw new ImagoError("IMAGO_COMPONENT", message, location);
    }
    const forward = this.#answer?.forward && { ...this.#answer.forward, attributes: this.#attributes };
    return { forward, status: this.#status };
  }

  /** Never throws: an error of the host's would lead the script to the host's Function. */
  readonly #bridge: Bridge = (operation, args) => {
    try {
      if (this.#end) return undefined;
      const result = this.#perform(operation, structuredClone(args) as string[]);
      return this.#end ? undefined : JSON.stringify(result ?? null);
    } catch (thrown) {
      const { code, message, location, trail } = ImagoError.from(thrown);
      this.#end = new ImagoError(code, message, location ?? this.#placeIn(new Error().stack), trail);
      return undefined;
    }
  };

  #perform(operation: string, [first = "", second = "", ...rest]: string[]): unknown {
    switch (operation) {
      case "java":
        return this.#java.serve(first);
      case "parameters":
        return Object.entries(this.step.parameters);
      case "methods":
        return Object.keys(this.#beans[first]);
      case "invoke":
        return this.#beans[first][second](rest[0] ?? "");
      case "property":
        return beanProperty(this.#beans[first], second);
      case "setAttribute":
        return void this.#attributes.set(first, second);
      case "setHeader":
        return this.#setHeader(first, [second]);
      case "addHeader":
        if (first.toLowerCase() === "set-cookie") return this.#setHeader(first, [second]);
        return this.#setHeader(first, [this.#headers.get(first.toLowerCase()) ?? [], second].flat());
      case "addCookie":
        return this.context.setHeader("set-cookie", cookieLine(first, second, rest));
      case "setStatus":
        return this.#setStatus(first);
      case "sendStatus":
        this.#setStatus(first);
        return this.#send();
      case "sendPage":
        if (/^[a-z][\w+.-]*:/i.test(first)) refuse(`sendPage takes a path in the sitemap, not "${first}".`);
        return this.#send({ uri: `cocoon:/${first}`, data: this.#java.data(second) || undefined });
      case "redirectTo":
        return this.#send({ uri: first });
      case "load":
        return this.#load(first);
      case "log":
        return this.context.log[first as "debug" | "info" | "warn" | "error"]([second, ...rest].join(" "));
      case "exit":
        this.#end = "exit";
        return;
      case "undeclared":
        throw this.#undeclared();
      case "thrown":
        throw this.#failure(first.replaceAll("length$", "length"), this.#placeIn(second));
      default:
        throw new ImagoError("IMAGO_UNSUPPORTED", unsupportedMessage(first));
    }
  }

  #load(src: string): void {
    if (src.startsWith("resource:")) {
      this.#skipped.push(`${/forms|woody/i.test(src) ? "Cocoon Forms" : "Cocoon's own script"} (${src})`);
      return;
    }
    const source = this.context.open(src);
    if (this.#scripts.has(source.uri)) return;
    const compiled = loadScript(source);
    this.#scripts.set(source.uri, compiled);
    this.#watch(() => compiled.script.runInContext(this.#globals, { displayErrors: false }));
  }

  /** What the script throws is looked at only inside its context. */
  #watch(work: () => void): void {
    try {
      work();
    } catch (thrown) {
      try {
        this.#guest.report(thrown);
      } catch {
        this.#end ??= this.#failure("a value that has no text", this.step.location);
      }
    }
  }

  #send(forward?: Forward): void {
    if (this.#answer) refuse("the script answers twice. Return after sendPage, redirectTo or sendStatus.");
    this.#answer = { forward };
  }

  #setHeader(name: string, values: readonly string[]): void {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) refuse(`"${name}" cannot be the name of a header.`);
    this.#headers.set(name.toLowerCase(), values.join(", "));
    this.context.setHeader(name, values.join(", "));
  }

  #setStatus(text: string): void {
    if (!/^[2-5]\d\d$/.test(text)) refuse(`"${text}" is not an HTTP status from 200 to 599.`);
    this.#status = Number(text);
  }

  #undeclared(): ImagoError {
    const message = `no script of map:flow declares a function "${this.step.src}".`;
    if (!this.#skipped.some((skipped) => skipped.includes("(resource:")) || this.step.src !== "handleForm") {
      return new ImagoError("IMAGO_NOT_FOUND", message, this.step.location);
    }
    return new ImagoError("IMAGO_UNSUPPORTED", unsupportedMessage("handleForm of Cocoon Forms"), this.step.location);
  }

  #failure(text: string, location: Location): ImagoError {
    if (this.#skipped.length > 0 && text.startsWith("ReferenceError")) {
      const message = `${text}. ${unsupportedMessage(this.#skipped.join(" and "))}`;
      return new ImagoError("IMAGO_UNSUPPORTED", message, location);
    }
    const name = /^ReferenceError: ([A-Z][\w$]*) is not defined/.exec(text)?.[1];
    if (name && this.#java.packages.size > 0) {
      const candidates = Array.from(this.#java.packages, (each) => `${each}.${name}`).join(" or ");
      return new ImagoError("IMAGO_UNSUPPORTED", `${text}. ${lackingClassMessage(candidates)}`, location);
    }
    if (text.startsWith("EvalError")) return new ImagoError("IMAGO_UNSUPPORTED", "eval is not allowed.", location);
    return new ImagoError("IMAGO_COMPONENT", `the script threw ${text}`, location);
  }

  /** The innermost place in a stack trace that is in one of the scripts. */
  #placeIn(stack = ""): Location {
    for (const [, uri, line] of stack.matchAll(/^\s+at (?:.*? \()?(\S+):(\d+):\d+\)?$/gm)) {
      if (this.#scripts.has(uri)) return { uri, line: Number(line) };
    }
    return this.step.location;
  }
}

function cookieLine(name: string, value: string, [domain, path, maxAge, secure, httpOnly]: string[]): string {
  const flags = { secure: secure === "true", httpOnly: httpOnly === "true" };
  // In Java, a negative age means until the browser closes.
  const age = Number(maxAge) < 0 ? undefined : Math.trunc(Number(maxAge));
  try {
    return stringifySetCookie({ name, value, domain, path, maxAge: age, ...flags }, { encode: (text) => text });
  } catch (error) {
    return refuse(
      `the cookie "${name}" cannot be sent (${messageOf(error)}). Pass free text through encodeURIComponent.`,
    );
  }
}

function refuse(message: string): never {
  throw new ImagoError("IMAGO_COMPONENT", message);
}
