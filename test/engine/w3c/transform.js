// Runs a case's transformation on the compiler itself, so that no other engine can pass it.
import { TreeBuilder } from "../../../dist/engine/xml/builder.js";
import { NO_NAME, qname } from "../../../dist/engine/xml/names.js";
import { rootElement, XmlNode } from "../../../dist/engine/xml/node.js";
import { compileStylesheet } from "../../../dist/engine/xslt/compiler.js";
import { loadModules, XSLT_NAMESPACE } from "../../../dist/engine/xslt/modules.js";
import { settingsOf, uriIn } from "./catalog.js";
import { CaseHost, openModule } from "./environment.js";
import { evaluate } from "./xpath.js";

const isYes = (element, attribute) => ["yes", "true", "1"].includes(element.attribute(attribute));
const isSecondary = (element) => element.attribute("role") === "secondary";
const load = (element) => loadModules(uriIn(element, "file"), openModule);

/**
 * Gives a `tree` or, for a raw result, `items`, with their `output` definition; or else `thrown`. It always gives the
 * `host` and `baseOutputUri`.
 */
export async function transform(testCase) {
  const host = Object.assign(new CaseHost(testCase), { locatePackage: (name) => locatePackage(testCase, name) });
  const [destination] = settingsOf(testCase, "output");
  const file = destination?.attribute("file") ?? "results/principal.xml";
  const baseOutputUri = file === "#absent" ? undefined : new URL(file, testCase.uri).href;
  // Outside the `try`: a case that the driver cannot set up must not pass as an expected error.
  const principal = ["package", "stylesheet"]
    .flatMap((kind) => settingsOf(testCase, kind))
    .find((each) => !isSecondary(each));
  if (!principal) throw new Error("The case has no stylesheet.");
  const { source, ...focus } = sourceOf(testCase, host);
  const parameters = settingsOf(testCase, "param");
  const staticParameters = valuesOf(parameters.filter((each) => isYes(each, "static")));
  const typedParameters = valuesOf(parameters.filter((each) => !isYes(each, "static")));
  const start = { ...focus, ...entryPointOf(testCase), typedParameters, parameters: new Map(), host, baseOutputUri };
  try {
    const options = { host, staticParameters };
    const stylesheet = compileStylesheet(await load(principal), options);
    const outcome = { output: stylesheet.output, host, baseOutputUri };
    const run = { ...start, checksAssertions: true, onPrincipalOutput: (output) => Object.assign(outcome, { output }) };
    if (destination?.attribute("tree") === "no") {
      run.rawResult = true;
      run.onRawResult = (uri, items, output) => {
        if (uri === undefined) Object.assign(outcome, { items, output });
        else host.resultDocuments.set(uri, { items, output });
      };
    }
    const builder = new TreeBuilder(baseOutputUri);
    stylesheet.transform(source, builder, run);
    return outcome.items ? outcome : { ...outcome, tree: builder.finish() };
  } catch (thrown) {
    return { thrown, host, baseOutputUri };
  }
}

/** Each version of a package that the case offers. Where the catalog gives no name, the package itself does. */
function locatePackage(testCase, name) {
  return settingsOf(testCase, "package")
    .filter((each) => isSecondary(each) && [each.attribute("uri"), ownNameOf(each)].includes(name))
    .map((each) => uriIn(each, "file"));
}

function ownNameOf(element) {
  return rootElement(openModule(uriIn(element, "file")).treeNow({ positions: true })).attribute("name");
}

function sourceOf(testCase, host) {
  const element = settingsOf(testCase, "source").find((each) => each.attribute("role") === ".");
  if (!element) return {};
  const select = element.attribute("select");
  if (select === undefined) return { source: host.source(element) };
  const hasDocument = element.attribute("file") !== undefined || element.elements("content").length > 0;
  const selection = evaluate(select, element, hasDocument ? new XmlNode(host.source(element)) : undefined);
  return { contextItem: selection[0], selection };
}

function entryPointOf(testCase) {
  const [template, mode, call] = ["template", "mode", "function"].map(
    (kind) => settingsOf(testCase, `initial-${kind}`)[0],
  );
  const parameters = [template, mode].flatMap((each) => each?.elements("param") ?? []);
  return {
    initialTemplate: template && (nameIn(template) ?? qname("initial-template", XSLT_NAMESPACE)),
    initialMode: mode && nameIn(mode),
    initialFunction: call && { name: nameIn(call), arguments: call.elements("param").map(selectedBy) },
    ...(mode?.attribute("select") && { selection: selectedBy(mode) }),
    templateParameters: valuesOf(parameters.filter((each) => !isYes(each, "tunnel"))),
    tunnelParameters: valuesOf(parameters.filter((each) => isYes(each, "tunnel"))),
  };
}

function valuesOf(parameters) {
  return new Map(parameters.map((each) => [nameIn(each), selectedBy(each)]));
}

function selectedBy(element) {
  return evaluate(element.attribute("select"), element);
}

function nameIn(element) {
  const name = element.attribute("name");
  if (name === undefined || name === "#default") return undefined;
  if (name === "#unnamed") return NO_NAME;
  const expanded = /^Q\{(.*)\}(.*)$/.exec(name);
  if (expanded) return qname(expanded[2], expanded[1]);
  const [local, prefix] = name.split(":").reverse();
  return prefix === undefined ? qname(local) : qname(local, element.namespaces.uriOf(prefix), prefix);
}
