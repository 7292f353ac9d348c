// Reads the catalog of qt3tests. Its format is described by catalog-schema.xsd in the suite.
import { readFileSync } from "node:fs";
import { rootElement } from "../../../../dist/engine/xml/node.js";
import { parseXml } from "../../../../dist/engine/xml/parse.js";

const readRoot = (uri) => rootElement(parseXml(readFileSync(new URL(uri)), { uri }));
const environmentsOf = (element) => element.elements("environment").map((each) => [each.attribute("name"), each]);

/** The catalog's schema tells drivers to assume this dependency for an environment that has a schema. */
const SCHEMA_AWARENESS = { kind: "feature", value: "schemaValidation", wanted: true };

let common;

/** The cases of the set at `uri`, by name. Their parts are elements of the catalog. */
export function readCases(uri) {
  common ??= environmentsOf(readRoot(new URL("../catalog.xml", uri).href));
  const set = readRoot(uri);
  const environments = new Map([...common, ...environmentsOf(set)]);
  const shared = dependenciesOf(set);
  const cases = set.elements("test-case").map((element) => {
    const [given] = element.elements("environment");
    const environment = environments.get(given?.attribute("ref")) ?? given;
    const own = [...dependenciesOf(element), ...(environment?.elements("schema").length ? [SCHEMA_AWARENESS] : [])];
    const hasOwnSpec = own.some(({ kind }) => kind === "spec");
    return {
      name: element.attribute("name"),
      uri,
      dependencies: [...own, ...shared.filter(({ kind }) => !(hasOwnSpec && kind === "spec"))],
      environment,
      test: element.elements("test")[0],
      assertion: element.elements("result")[0].elements()[0],
    };
  });
  return new Map(cases.map((each) => [each.name, each]));
}

function dependenciesOf(element) {
  return element.elements("dependency").map((each) => ({
    kind: each.attribute("type"),
    value: each.attribute("value"),
    wanted: each.attribute("satisfied") !== "false",
  }));
}
