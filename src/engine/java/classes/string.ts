import { decodeFrom, encodeIn } from "../charsets.js";
import { defineClass, type JavaObject, raise } from "../definition.js";
import { formatText } from "../format.js";
import { javaText, stringHash } from "../objects.js";
import { matcherOf, Pattern } from "./patterns.js";

function within(index: number, first: number, last: number): number {
  if (index >= first && index <= last) return index;
  return raise("StringIndexOutOfBoundsException", `the index ${index} is outside ${first} to ${last}`);
}

function substring(text: string, from: number, to: number): string {
  return text.slice(within(from, 0, text.length), within(to, from, text.length));
}

function compare(a: string, b: string): number {
  for (let at = 0; at < a.length && at < b.length; at++) {
    if (a[at] !== b[at]) return a.charCodeAt(at) - b.charCodeAt(at);
  }
  return a.length - b.length;
}

/** Character by character, so that "ß" is not "ss". */
const folded = (text: string) =>
  text.replace(/./gs, (each) => (each.toUpperCase().length === 1 ? each.toUpperCase() : each).toLowerCase()[0]);

const bytesOf = (text: string, charset: string) => [...new Int8Array(encodeIn(text, charset))];
const replace = (text: string, part: string, replacement: string) => text.replaceAll(part, () => replacement);
const lastIndexOf = (text: string, part: string, from: number) => (from < 0 ? -1 : text.lastIndexOf(part, from));
const languageOf = ({ state }: JavaObject<{ language: string }>) =>
  /^[a-z]{2,3}$/.test(state.language) ? state.language : "en";

function trim(text: string): string {
  let [from, to] = [0, text.length];
  while (from < to && text[from] <= " ") from++;
  while (from < to && text[to - 1] <= " ") to--;
  return text.slice(from, to);
}

const string = defineClass<string>({
  name: "java.lang.String",
  supertypes: ["java.lang.CharSequence", "java.lang.Comparable"],
  constructors: {
    "()": () => "",
    "(String)": (text) => text,
    "(CharSequence)": (text) => text,
    "(char[])": (characters) => characters.join(""),
    "(byte[])": (bytes) => decodeFrom(bytes, "UTF-8"),
    "(byte[], String)": decodeFrom,
  },
  statics: {
    "String valueOf(Object)": javaText,
    "String valueOf(double)": (number) => javaText(number),
    "String valueOf(long)": (number) => String(BigInt(number)),
    "String valueOf(int)": (number) => String(number),
    "String valueOf(char[])": (characters) => characters.join(""),
    "String join(CharSequence, CharSequence...)": (separator, parts: unknown[], environment) =>
      parts.map((part) => javaText(part, environment)).join(separator),
    "String format(String, Object...)": formatText,
    "String format(java.util.Locale, String, Object...)": (locale, template, args, environment) =>
      formatText(template, args, environment, languageOf(locale)),
  },
  methods: {
    "String toString()": (text) => text,
    "String intern()": (text) => text,
    "int length()": (text) => text.length,
    "boolean isEmpty()": (text) => text === "",
    "int hashCode()": stringHash,
    "char charAt(int)": (text, index) => text[within(index, 0, text.length - 1)],
    "int codePointAt(int)": (text, index) => text.codePointAt(within(index, 0, text.length - 1)),
    "int codePointCount(int, int)": (text, from, to) => Array.from(substring(text, from, to)).length,
    "String substring(int)": (text, from) => substring(text, from, text.length),
    "String substring(int, int)": substring,
    "String subSequence(int, int)": substring,
    "int indexOf(String)": (text, part) => text.indexOf(part),
    "int indexOf(String, int)": (text, part, from) => text.indexOf(part, from),
    "int indexOf(int)": (text, code) => text.indexOf(String.fromCharCode(code)),
    "int indexOf(int, int)": (text, code, from) => text.indexOf(String.fromCharCode(code), from),
    "int lastIndexOf(String)": (text, part) => text.lastIndexOf(part),
    "int lastIndexOf(String, int)": lastIndexOf,
    "int lastIndexOf(int)": (text, code) => text.lastIndexOf(String.fromCharCode(code)),
    "boolean contains(CharSequence)": (text, part) => text.includes(part),
    "boolean startsWith(String)": (text, part) => text.startsWith(part),
    "boolean startsWith(String, int)": (text, part, from) => from >= 0 && text.startsWith(part, from),
    "boolean endsWith(String)": (text, part) => text.endsWith(part),
    "boolean equals(Object)": (text, other) => text === other,
    "boolean contentEquals(CharSequence)": (text, other) => text === other,
    "boolean equalsIgnoreCase(String)": (text, other) => folded(text) === folded(other),
    // For null, which only an Object may be.
    "boolean equalsIgnoreCase(Object)": (text, other) => other !== null && folded(text) === folded(javaText(other)),
    "int compareTo(String)": compare,
    "int compareToIgnoreCase(String)": (text, other) => compare(folded(text), folded(other)),
    "String toUpperCase()": (text) => text.toUpperCase(),
    "String toLowerCase()": (text) => text.toLowerCase(),
    "String toUpperCase(java.util.Locale)": (text, locale) => text.toLocaleUpperCase(languageOf(locale)),
    "String toLowerCase(java.util.Locale)": (text, locale) => text.toLocaleLowerCase(languageOf(locale)),
    "String trim()": trim,
    "String concat(String)": (text, other) => text + other,
    "String replace(CharSequence, CharSequence)": replace,
    "String replaceAll(String, String)": (text, pattern, template) => matcherOf(pattern, text).replace(template),
    "String replaceFirst(String, String)": (text, pattern, template) => matcherOf(pattern, text).replace(template, 1),
    "boolean matches(String)": (text, pattern) => matcherOf(pattern, text).find(0, "whole"),
    "String[] split(String)": (text, pattern) => new Pattern(pattern).split(text),
    "String[] split(String, int)": (text, pattern, limit) => new Pattern(pattern).split(text, limit),
    "char[] toCharArray()": (text) => text.split(""),
    "byte[] getBytes()": (text) => bytesOf(text, "UTF-8"),
    "byte[] getBytes(String)": bytesOf,
    "String replace(char, char)": replace,
  },
});

export const stringClasses = [string];
