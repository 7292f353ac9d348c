import type { InputModule } from "../../pipeline/routing-component.js";

/** `classes` are in Cocoon's package of input modules. */
export function defineModule(name: string, classes: readonly string[], value: InputModule["value"]): InputModule {
  const javaClasses = classes.map((each) => `org.apache.cocoon.components.modules.input.${each}`);
  return { name, javaClasses, value };
}

/** Marks a module whose values are never a request's text. */
export function trusted(module: InputModule): InputModule {
  return { ...module, trusted: true };
}
