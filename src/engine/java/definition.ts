// How a class of Java's is written down. Only what is listed can be reached: there is no reflection.

/**
 * A String or a char is a string, every primitive number a number, and an array an array. Where the type is Object,
 * a bare number is a Double, and the other boxes are JavaObjects whose state is the number. A caller's own values
 * (nodes, a script's objects) pass through as Objects.
 */
export type JavaValue = unknown;

export class JavaObject<State = unknown> {
  readonly className: string;
  readonly state: State;

  constructor(className: string, state: State) {
    this.className = className;
    this.state = state;
  }
}

/** What Java would throw. */
export class JavaException extends Error {
  readonly className: string;
  readonly detail: string | undefined;

  constructor(className: string, detail?: string) {
    super(detail === undefined ? className : `${className}: ${detail}`);
    this.className = className;
    this.detail = detail;
  }
}

export interface FileFacts {
  readonly isFolder: boolean;
  readonly size: number;
  readonly modified: number;
}

/** All that a class sees of the world. */
export interface JavaEnvironment {
  /** Milliseconds since 1970. Asking keeps the page out of the cache. */
  now(): number;
  /** From 0 up to 1. Asking keeps the page out of the cache. */
  random(): number;
  /** Undefined if there is no such file, or the guard hides it. A relative path starts at the site's folder. */
  file(path: string): FileFacts | undefined;
  /** The site's folder. */
  readonly folder?: string;
  /** A class that the site supplies. The table's own come first. */
  siteClass?(name: string): JavaClass | undefined;
}

// The signature beside each function says what its arguments are, which TypeScript cannot follow.
// oxlint-disable-next-line typescript/no-explicit-any
type Arguments = any[];

/**
 * The keys are signatures, such as `String substring(int, int)`, `String[] split(String)` or `String format(String,
 * Object...)`. Types of java.lang go by their short names, and all others by their full names.
 *
 * A function gets the declared arguments and then the environment. A CharSequence arrives as a string, and `...` as
 * an array. Only an Object may be null. Of overloads that fit equally well, the first is taken.
 */
export interface JavaClass<State = unknown> {
  readonly name: string;
  /** Its superclass and interfaces. It inherits the methods of those in the table, which must share its State. */
  readonly supertypes?: readonly string[];
  /** By `(int, String)`. Each gives the state, or a whole JavaObject. */
  readonly constructors?: Readonly<Record<string, (...args: Arguments) => State | JavaObject>>;
  readonly statics?: Readonly<Record<string, (...args: Arguments) => JavaValue>>;
  /** The first argument is the state. To return the object itself, declare the result as `this`. */
  readonly methods?: Readonly<Record<string, (state: State, ...args: Arguments) => JavaValue>>;
  /** Constants, by `double PI`. */
  readonly fields?: Readonly<Record<string, JavaValue>>;
}

/** Lets classes with different states stand in one list. */
export function defineClass<State = never>(definition: JavaClass<State>): JavaClass {
  return definition as JavaClass;
}

/** `name` may be short for an exception of java.lang. */
export function raise(name: string, detail?: string): never {
  throw new JavaException(name.includes(".") ? name : `java.lang.${name}`, detail);
}
