import { XPathError } from "../../xpath/error.js";
import { regexFor } from "../../xpath/regex/index.js";
import { defineClass, JavaObject, raise } from "../definition.js";
import { ownMethod } from "../objects.js";

const PATTERN = "java.util.regex.Pattern";
const MATCHER = "java.util.regex.Matcher";

/** The constants of Pattern, with their letters. */
const FLAGS = [
  ["UNIX_LINES", 1, "d"],
  ["CASE_INSENSITIVE", 2, "i"],
  ["COMMENTS", 4, "x"],
  ["MULTILINE", 8, "m"],
  ["LITERAL", 16, "q"],
  ["DOTALL", 32, "s"],
  ["UNICODE_CASE", 64, "u"],
] as const;

type Anchoring = "anywhere" | "start" | "whole";

export class Pattern {
  readonly text: string;
  readonly flags: number;
  readonly groups: number;
  readonly #shared: RegExp;
  readonly #own: Partial<Record<Anchoring, RegExp>> = {};

  constructor(text: string, flags = 0) {
    this.text = text;
    this.flags = flags;
    const letters = FLAGS.map(([, bit, letter]) => (flags & bit ? letter : "")).join("");
    try {
      ({ regex: this.#shared, groups: this.groups } = regexFor(text, `${letters};j`));
    } catch (thrown) {
      if (!(thrown instanceof XPathError)) throw thrown;
      raise("java.util.regex.PatternSyntaxException", thrown.message);
    }
  }

  search(input: string, from: number, anchoring: Anchoring): RegExpExecArray | null {
    const { source, flags } = this.#shared;
    // The translation may be of a subclass that hides groups of its own.
    const regex = (this.#own[anchoring] ??= new (this.#shared.constructor as RegExpConstructor)(
      anchoring === "whole" ? `(?:${source})$` : source,
      `${flags.replace(/[gd]/g, "")}d${anchoring === "anywhere" ? "g" : "y"}`,
    ));
    regex.lastIndex = from;
    return regex.exec(input);
  }

  split(input: string, limit = 0): string[] {
    const pieces: string[] = [];
    const matcher = new Matcher(this, input);
    let start = 0;
    while (pieces.length !== limit - 1 && matcher.find()) {
      const [from, to] = matcher.span(0);
      if (to > 0) pieces.push(input.slice(start, from));
      start = to;
    }
    if (pieces.length === 0) return [input];
    pieces.push(input.slice(start));
    return limit === 0 ? pieces.slice(0, pieces.findLastIndex(Boolean) + 1) : pieces;
  }
}

export class Matcher {
  readonly pattern: Pattern;
  #input: string;
  #match: RegExpExecArray | null = null;
  #next = 0;
  #appended = 0;

  constructor(pattern: Pattern, input: string) {
    this.pattern = pattern;
    this.#input = input;
  }

  reset(input = this.#input): this {
    this.#input = input;
    this.#match = null;
    this.#next = 0;
    this.#appended = 0;
    return this;
  }

  find(from = this.#next, anchoring: Anchoring = "anywhere"): boolean {
    const match = this.pattern.search(this.#input, from, anchoring);
    this.#match = match;
    if (!match) return false;
    const isAtPair = (this.#input.codePointAt(match.index) ?? 0) > 0xffff;
    this.#next = match.index + (match[0].length || (isAtPair ? 2 : 1));
    return true;
  }

  /** Of a group that took no part, both ends are -1. */
  span(group: number | string): readonly [number, number] {
    const indices = this.#match?.indices ?? raise("IllegalStateException", "No match found");
    if (typeof group === "number") {
      if (group < 0 || group > this.pattern.groups) raise("IndexOutOfBoundsException", `No group ${group}`);
      return indices[group] ?? [-1, -1];
    }
    if (!Object.hasOwn(indices.groups ?? {}, group)) raise("IllegalArgumentException", `No group with name <${group}>`);
    return indices.groups?.[group] ?? [-1, -1];
  }

  group(group: number | string): string | null {
    const [from, to] = this.span(group);
    return from < 0 ? null : this.#input.slice(from, to);
  }

  /** The text since the last match, and what replaces this one. */
  replacement(template: string): string {
    const [from, to] = this.span(0);
    const before = this.#input.slice(this.#appended, from);
    this.#appended = to;
    const expand = (_: string, escaped?: string, name?: string, digits?: string): string => {
      if (escaped !== undefined) return escaped;
      if (name !== undefined) return this.group(name) ?? "";
      if (digits === undefined) return raise("IllegalArgumentException", `Illegal $ or \\ in "${template}"`);
      let length = digits.length;
      while (length > 1 && Number(digits.slice(0, length)) > this.pattern.groups) length--;
      return (this.group(Number(digits.slice(0, length))) ?? "") + digits.slice(length);
    };
    return before + template.replace(/\\(.)|\$\{(\w+)\}|\$(\d+)|[$\\]/gs, expand);
  }

  tail(): string {
    return this.#input.slice(this.#appended);
  }

  replace(template: string, most = Number.POSITIVE_INFINITY): string {
    this.reset();
    let result = "";
    for (let count = 0; count < most && this.find(); count++) result += this.replacement(template);
    return result + this.tail();
  }
}

export const matcherOf = (pattern: string, input: string): Matcher => new Matcher(new Pattern(pattern), input);

const pattern = defineClass<Pattern>({
  name: PATTERN,
  fields: Object.fromEntries(FLAGS.map(([name, bit]) => [`int ${name}`, bit])),
  statics: {
    [`${PATTERN} compile(String)`]: (text) => new JavaObject(PATTERN, new Pattern(text)),
    [`${PATTERN} compile(String, int)`]: (text, flags) => new JavaObject(PATTERN, new Pattern(text, flags)),
    "boolean matches(String, CharSequence)": (text, input) => matcherOf(text, input).find(0, "whole"),
    "String quote(String)": (text) => `\\Q${text.replaceAll("\\E", "\\E\\\\E\\Q")}\\E`,
  },
  methods: {
    [`${MATCHER} matcher(CharSequence)`]: (own, input) => new JavaObject(MATCHER, new Matcher(own, input)),
    "String[] split(CharSequence)": (own, input) => own.split(input),
    "String[] split(CharSequence, int)": (own, input, limit) => own.split(input, limit),
    "String pattern()": ({ text }) => text,
    "String toString()": ({ text }) => text,
    "int flags()": ({ flags }) => flags,
  },
});

function append(buffer: JavaObject, text: string): JavaObject {
  ownMethod(buffer, "this append(String)")?.(buffer.state, text);
  return buffer;
}

const matcher = defineClass<Matcher>({
  name: MATCHER,
  statics: { "String quoteReplacement(String)": (text) => text.replace(/[$\\]/g, "\\$&") },
  methods: {
    "boolean find()": (own) => own.find(),
    "boolean find(int)": (own, from) => own.reset().find(from),
    "boolean matches()": (own) => own.find(0, "whole"),
    "boolean lookingAt()": (own) => own.find(0, "start"),
    "String group()": (own) => own.group(0),
    "String group(int)": (own, group) => own.group(group),
    "String group(String)": (own, name) => own.group(name),
    "int groupCount()": (own) => own.pattern.groups,
    "int start()": (own) => own.span(0)[0],
    "int start(int)": (own, group) => own.span(group)[0],
    "int end()": (own) => own.span(0)[1],
    "int end(int)": (own, group) => own.span(group)[1],
    "this reset()": (own) => own.reset(),
    "this reset(CharSequence)": (own, input) => own.reset(input),
    "String replaceAll(String)": (own, template) => own.replace(template),
    "String replaceFirst(String)": (own, template) => own.replace(template, 1),
    "this appendReplacement(StringBuffer, String)": (own, buffer, template) =>
      append(buffer, own.replacement(template)),
    "StringBuffer appendTail(StringBuffer)": (own, buffer) => append(buffer, own.tail()),
    [`${PATTERN} pattern()`]: (own) => new JavaObject(PATTERN, own.pattern),
  },
});

export const patternClasses = [pattern, matcher];
