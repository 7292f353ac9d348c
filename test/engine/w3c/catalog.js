// Reads the catalog of xslt30-test. Its format is described by admin/catalog-schema.xsd in the suite.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { rootElement } from "../../../dist/engine/xml/node.js";
import { parseXml } from "../../../dist/engine/xml/parse.js";

function readRoot(uri) {
  return rootElement(parseXml(readFileSync(new URL(uri)), { uri }));
}

/** The name and the URI of each test set. */
export function listSets(folder) {
  const uri = pathToFileURL(join(folder, "catalog.xml")).href;
  return readRoot(uri)
    .elements("test-set")
    .map((set) => ({ name: set.attribute("name"), uri: new URL(set.attribute("file"), uri).href }));
}

/** The cases of the set at `uri`, by name. Their parts are elements of the catalog. */
export function readCases(uri) {
  const set = readRoot(uri);
  const environments = new Map(set.elements("environment").map((each) => [each.attribute("name"), each]));
  const shared = dependenciesOf(set);
  const cases = set.elements("test-case").map((element) => {
    const [environment] = element.elements("environment");
    const own = dependenciesOf(element);
    const hasOwnSpec = own.some(({ kind }) => kind === "spec");
    return {
      name: element.attribute("name"),
      uri,
      dependencies: [...own, ...shared.filter(({ kind }) => !(hasOwnSpec && kind === "spec"))],
      environment: environments.get(environment?.attribute("ref")) ?? environment,
      test: element.elements("test")[0],
      assertion: element.elements("result")[0].elements()[0],
    };
  });
  return new Map(cases.map((each) => [each.name, each]));
}

function dependenciesOf(element) {
  return element
    .elements("dependencies")
    .flatMap((list) => list.elements())
    .map((each) => ({
      kind: each.name.local,
      value: each.attribute("value"),
      wanted: each.attribute("satisfied") !== "false",
    }));
}

/** The elements of this name that a case has in its test or its environment. */
export function settingsOf({ test, environment }, name) {
  return [...test.elements(name), ...(environment?.elements(name) ?? [])];
}

/** The absolute form of an attribute that holds a URI, if the element has it. */
export function uriIn(element, attribute) {
  const reference = element.attribute(attribute);
  return reference === undefined ? undefined : new URL(reference, element.location.uri).href;
}
