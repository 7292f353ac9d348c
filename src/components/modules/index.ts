import type { InputModule } from "../../pipeline/routing-component.js";

export const inputModules: readonly InputModule[] = [
  {
    name: "request-param",
    javaClasses: ["org.apache.cocoon.components.modules.input.RequestParameterModule"],
    value: (name, { request }) => request.parameter(name),
  },
];
