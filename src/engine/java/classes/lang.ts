import { defineClass, type JavaEnvironment, type JavaValue } from "../definition.js";
import { javaEquals, javaHash, javaText } from "../objects.js";

/** Its methods alone get the whole value, and not its state. */
const object = defineClass<JavaValue>({
  name: "java.lang.Object",
  constructors: { "()": () => null },
  methods: {
    "String toString()": javaText,
    "boolean equals(Object)": javaEquals,
    "int hashCode()": javaHash,
  },
});

const system = defineClass({
  name: "java.lang.System",
  statics: {
    "long currentTimeMillis()": (environment: JavaEnvironment) => environment.now(),
    "long nanoTime()": (environment: JavaEnvironment) => environment.now() * 1e6,
    "String lineSeparator()": () => "\n",
  },
});

export const langClasses = [object, system];
