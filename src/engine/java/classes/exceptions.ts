import { defineClass, type JavaClass, JavaException } from "../definition.js";

/** The subclasses of each. Those of java.lang go by their short names. */
const SUBCLASSES = {
  Throwable: ["Exception"],
  Exception: ["RuntimeException", "java.io.IOException", "java.text.ParseException", "java.net.URISyntaxException"],
  "java.io.IOException": ["java.io.UnsupportedEncodingException", "java.net.MalformedURLException"],
  RuntimeException: [
    "ArithmeticException",
    "ClassCastException",
    "IllegalArgumentException",
    "IllegalStateException",
    "IndexOutOfBoundsException",
    "NullPointerException",
    "UnsupportedOperationException",
    "java.util.ConcurrentModificationException",
    "java.util.EmptyStackException",
    "java.util.NoSuchElementException",
  ],
  IllegalArgumentException: ["NumberFormatException", "java.util.regex.PatternSyntaxException"],
  IndexOutOfBoundsException: ["ArrayIndexOutOfBoundsException", "StringIndexOutOfBoundsException"],
};

const fullName = (name: string) => (name.includes(".") ? name : `java.lang.${name}`);

function exceptionClass(name: string, supertypes: string[]): JavaClass {
  return defineClass<JavaException>({
    name,
    supertypes,
    constructors: {
      "()": () => new JavaException(name),
      "(String)": (detail: string) => new JavaException(name, detail),
    },
    methods: {
      "String getMessage()": ({ detail }) => detail,
      "String getLocalizedMessage()": ({ detail }) => detail,
      "String toString()": ({ message }) => message,
      "void printStackTrace()": () => null,
    },
  });
}

export const exceptionClasses = [
  exceptionClass("java.lang.Throwable", []),
  ...Object.entries(SUBCLASSES).flatMap(([parent, names]) =>
    names.map((name) => exceptionClass(fullName(name), [fullName(parent)])),
  ),
];
