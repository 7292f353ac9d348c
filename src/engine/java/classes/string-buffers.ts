import { defineClass, type JavaClass, JavaObject, type JavaValue, raise } from "../definition.js";
import { javaText } from "../objects.js";

interface Buffer {
  text: string;
}

function checked({ text }: Buffer, index: number, last = text.length): number {
  if (index >= 0 && index <= last) return index;
  return raise("StringIndexOutOfBoundsException", `index ${index}, length ${text.length}`);
}

function replace(buffer: Buffer, start: number, end: number, part = ""): void {
  const { text } = buffer;
  buffer.text = text.slice(0, checked(buffer, start, Math.min(end, text.length))) + part + text.slice(end);
}

const substring = (buffer: Buffer, start: number, end: number) =>
  buffer.text.slice(checked(buffer, start, end), checked(buffer, end));
const inside = (buffer: Buffer, index: number) => checked(buffer, index, buffer.text.length - 1);
const append = (buffer: Buffer, part: string) => (buffer.text += part);

/** The types that can be appended or inserted, and how each is written. */
const TEXTS: Readonly<Record<string, (value: JavaValue) => string>> = {
  String,
  Object: javaText,
  double: javaText,
  long: String,
  int: String,
  boolean: String,
  char: String,
};

function bufferClass(name: string): JavaClass {
  const writers = Object.entries(TEXTS).flatMap(([type, textOf]) => [
    [`this append(${type})`, (buffer: Buffer, value: JavaValue) => append(buffer, textOf(value))],
    [
      `this insert(int, ${type})`,
      (buffer: Buffer, index: number, value: JavaValue) => replace(buffer, index, index, textOf(value)),
    ],
  ]);
  return defineClass<Buffer>({
    name,
    supertypes: ["java.lang.CharSequence"],
    constructors: {
      "()": () => ({ text: "" }),
      "(String)": (text: string) => ({ text }),
      "(int)": () => ({ text: "" }),
      "(CharSequence)": (text: string) => ({ text }),
    },
    methods: {
      ...Object.fromEntries(writers),
      "String toString()": ({ text }) => text,
      "int length()": ({ text }) => text.length,
      "char charAt(int)": (buffer, index: number) => buffer.text[inside(buffer, index)],
      "int indexOf(String)": ({ text }, part: string) => text.indexOf(part),
      "int indexOf(String, int)": ({ text }, part: string, from: number) => text.indexOf(part, from),
      "int lastIndexOf(String)": ({ text }, part: string) => text.lastIndexOf(part),
      "String substring(int)": (buffer, start: number) => substring(buffer, start, buffer.text.length),
      "String substring(int, int)": substring,
      "this replace(int, int, String)": replace,
      "this delete(int, int)": (buffer, start: number, end: number) => replace(buffer, start, end),
      "this deleteCharAt(int)": (buffer, index: number) => replace(buffer, inside(buffer, index), index + 1),
      "void setCharAt(int, char)": (buffer, index: number, character: string) =>
        replace(buffer, inside(buffer, index), index + 1, character),
      "void setLength(int)"(buffer, length: number) {
        buffer.text = buffer.text.slice(0, checked(buffer, length, Infinity)).padEnd(length, "\0");
      },
      "this reverse()": (buffer) => (buffer.text = Array.from(buffer.text).reverse().join("")),
    },
  });
}

const stringWriter = defineClass<Buffer>({
  name: "java.io.StringWriter",
  supertypes: ["java.io.Writer"],
  constructors: { "()": () => ({ text: "" }) },
  methods: {
    "void write(String)": append,
    "this append(CharSequence)": append,
    "StringBuffer getBuffer()": (buffer) => new JavaObject("java.lang.StringBuffer", buffer),
    "String toString()": ({ text }) => text,
    "void flush()": () => null,
    "void close()": () => null,
  },
});

export const bufferClasses = [
  bufferClass("java.lang.StringBuffer"),
  bufferClass("java.lang.StringBuilder"),
  stringWriter,
];
