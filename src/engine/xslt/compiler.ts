import type { Engine, Run } from "./engine.js";
import { generate } from "./generate/index.js";
import { readProgram } from "./read/index.js";
import { transform } from "./runtime/start.js";
import { stripperFor } from "./runtime/strip.js";

/** Compiles XSLT 1.0 and 2.0 to JavaScript. */
export const compilerEngine: Engine = {
  async compile(modules, options) {
    const program = readProgram(modules, options);
    const executable = { ...generate(program), program, strip: stripperFor(program) };
    const parameters = [...program.globals.values()].filter(({ isParameter, name }) => isParameter && name.uri === "");
    const statics = [...(options.staticParameters ?? [])].filter(([{ fingerprint }]) =>
      program.staticParameters.some((name) => name.fingerprint === fingerprint),
    );
    // A static parameter that was given nodes or functions is no constant.
    const withStatics = (run: Run): Run =>
      statics.length === 0 ? run : { ...run, typedParameters: new Map([...(run.typedParameters ?? []), ...statics]) };
    return {
      engine: `compiled to JavaScript, as ${program.dialect.name} would run it`,
      parameterNames: parameters.map(({ name }) => name.local),
      staticParameterNames: program.staticParameters,
      output: program.outputs.get(0),
      transform: (source, out, run) => transform(executable, source, out, withStatics(run)),
    };
  },
};
