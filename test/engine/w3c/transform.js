// Runs a case's transformation on the compiler itself, so that no other engine can pass it.
import { TreeBuilder } from "../../../dist/engine/xml/builder.js";
import { qname } from "../../../dist/engine/xml/names.js";
import { Unsupported } from "../../../dist/engine/xpath/error.js";
import { compilerEngine } from "../../../dist/engine/xslt/compiler.js";
import { loadModules, XSLT_NAMESPACE } from "../../../dist/engine/xslt/modules.js";
import { settingsOf, uriIn } from "./catalog.js";
import { CaseHost, openModule } from "./environment.js";
import { evaluate } from "./xpath.js";

/** Gives the `tree` and its `output` definition, or else `thrown`; and always the `host` and `baseOutputUri`. */
export async function transform(testCase) {
  const host = new CaseHost(testCase);
  const [destination] = settingsOf(testCase, "output");
  const baseOutputUri = new URL(destination?.attribute("file") ?? "results/principal.xml", testCase.uri).href;
  // Outside the `try`: a case that the driver cannot set up must not pass as an expected error.
  const principal = settingsOf(testCase, "stylesheet").find((each) => each.attribute("role") !== "secondary");
  if (!principal) throw new Unsupported("a case with no stylesheet");
  const source = sourceOf(testCase, host);
  const start = { ...entryPointOf(testCase, source), typedParameters: parametersOf(testCase) };
  try {
    const modules = await loadModules(uriIn(principal, "file"), openModule);
    const stylesheet = await compilerEngine.compile(modules, { host });
    const builder = new TreeBuilder(baseOutputUri);
    let { output } = stylesheet;
    const onPrincipalOutput = (chosen) => {
      output = chosen;
    };
    stylesheet.transform(source, builder, { ...start, parameters: new Map(), host, baseOutputUri, onPrincipalOutput });
    return { tree: builder.finish(), output, host, baseOutputUri };
  } catch (thrown) {
    return { thrown, host, baseOutputUri };
  }
}

function sourceOf(testCase, host) {
  const source = settingsOf(testCase, "source").find((each) => each.attribute("role") === ".");
  if (source?.attribute("select") !== undefined) throw new Unsupported("a start at a node within a document");
  return source && host.source(source);
}

function entryPointOf(testCase, source) {
  const [initialTemplate] = settingsOf(testCase, "initial-template").map(nameIn);
  const [initialMode] = settingsOf(testCase, "initial-mode")
    .filter((each) => !each.attribute("name").startsWith("#"))
    .map(nameIn);
  if (source || initialTemplate || initialMode) return { initialTemplate, initialMode };
  return { initialTemplate: qname("initial-template", XSLT_NAMESPACE) };
}

function parametersOf(testCase) {
  return new Map(settingsOf(testCase, "param").map((each) => [nameIn(each), evaluate(each.attribute("select"), each)]));
}

function nameIn(element) {
  const [local, prefix] = element.attribute("name").split(":").reverse();
  return prefix === undefined ? qname(local) : qname(local, element.namespaces.uriOf(prefix), prefix);
}
