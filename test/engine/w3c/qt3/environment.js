// The static and dynamic context that a case's environment describes.
import { readFileSync, statSync } from "node:fs";
import { ImagoError } from "../../../../dist/base/errors.js";
import { pathOfUri, resolveUri } from "../../../../dist/base/uri.js";
import { COMPATIBLE, STANDARD } from "../../../../dist/engine/dialect.js";
import { NO_NAME, qname } from "../../../../dist/engine/xml/names.js";
import { Namespaces } from "../../../../dist/engine/xml/namespaces.js";
import { XmlNode } from "../../../../dist/engine/xml/node.js";
import { parseXml } from "../../../../dist/engine/xml/parse.js";
import { decodeText } from "../../../../dist/engine/xml/plain-text.js";
import { FN_NAMESPACE } from "../../../../dist/engine/xpath/context.js";
import { DEFAULT_DECIMAL_FORMAT } from "../../../../dist/engine/xpath/format/number.js";
import { compileXPath } from "../../../../dist/engine/xpath/index.js";
import { resolveName } from "../../../../dist/engine/xpath/names.js";
import { uriIn } from "../catalog.js";

const PREDECLARED = [
  ["fn", FN_NAMESPACE],
  ["xsi", "http://www.w3.org/2001/XMLSchema-instance"],
  ...["math", "map", "array"].map((prefix) => [prefix, `${FN_NAMESPACE}/${prefix}`]),
];

/** The variables that the suite's guide asks a driver to set. */
const ENVIRONMENT = new Map(Object.entries({ QTTEST: "42", QTTEST2: "other", QTTESTEMPTY: "" }));
const DEFAULT_COLLECTION = "urn:qt3:default-collection";

/** The suite's own name for a collation that ignores case. */
const COLLATIONS = new Map([
  [
    "http://www.w3.org/2010/09/qt-fots-catalog/collation/caseblind",
    "http://www.w3.org/2013/collation/UCA?strength=secondary",
  ],
]);

const settingsOf = ({ environment }, name) => environment?.elements(name) ?? [];

/** A URI of another scheme than file: is missing, for the driver never uses the network. */
function readBytes(uri) {
  if (uri.startsWith("file:") && statSync(pathOfUri(uri), { throwIfNoEntry: false })?.isFile()) {
    return readFileSync(pathOfUri(uri));
  }
  throw new ImagoError("IMAGO_NOT_FOUND", `${uri} does not exist.`);
}

function loadEntity({ systemId, baseUri }) {
  const uri = resolveUri(systemId, baseUri);
  return { uri, bytes: readBytes(uri) };
}

export function staticContextOf(testCase) {
  const declared = settingsOf(testCase, "namespace").map((each) => [each.attribute("prefix"), each.attribute("uri")]);
  const baseUri = settingsOf(testCase, "static-base-uri")[0]?.attribute("uri") ?? testCase.uri;
  const collation = settingsOf(testCase, "collation").find((each) => each.attribute("default") === "true");
  const isCompatible = testCase.dependencies.some(({ value, wanted }) => wanted && value === "xpath-1.0-compatibility");
  return {
    namespaces: Namespaces.of([...new Map([...PREDECLARED, ...declared])]),
    defaultElementNamespace: new Map(declared).get(""),
    baseUri: baseUri === "#UNDEFINED" ? undefined : baseUri,
    defaultCollation: COLLATIONS.get(collation?.attribute("uri")) ?? collation?.attribute("uri"),
    collations: COLLATIONS,
    decimalFormats: new Map(settingsOf(testCase, "decimal-format").map(decimalFormatOf)),
    dialect: isCompatible ? COMPATIBLE : STANDARD,
  };
}

function decimalFormatOf(element) {
  const propertyOf = ({ local }) => local.toLowerCase().replace(/-(.)/, (_, initial) => initial.toUpperCase());
  const given = Object.fromEntries(element.attributes().map((each) => [propertyOf(each.name), each.stringValue]));
  const { local, uri } = given.name ? resolveName(given.name, element.namespaces, "XPST0081") : NO_NAME;
  return [qname(local, uri), { ...DEFAULT_DECIMAL_FORMAT, ...given }];
}

/** The context item, the variables and the DynamicContext. */
export function inputOf(testCase, statics) {
  const dynamic = new CaseContext(testCase);
  const selected = (element) => compileXPath(element.attribute("select"), statics)(undefined, { dynamic });
  const byRole = new Map(settingsOf(testCase, "source").map((each) => [each.attribute("role") ?? "", each]));
  const rootOf = (source) => new XmlNode(dynamic.source(source));
  const variables = new Map(settingsOf(testCase, "param").map((each) => [each.attribute("name"), selected(each)]));
  for (const [role, source] of byRole) if (role.startsWith("$")) variables.set(role.slice(1), [rootOf(source)]);
  const [item] = byRole.has(".") ? [rootOf(byRole.get("."))] : settingsOf(testCase, "context-item").flatMap(selected);
  return { item, variables, dynamic };
}

/** Cases share the trees of the suite's files. */
const trees = new Map();

function treeOf(file, uri) {
  const key = `${file} ${uri}`;
  if (!trees.has(key)) trees.set(key, parseXml(readBytes(file), { uri, loadEntity }));
  return trees.get(key);
}

class CaseContext {
  #case;
  #now = Date.now();

  constructor(testCase) {
    this.#case = testCase;
    this.grants = { environment: ENVIRONMENT, defaultCollection: DEFAULT_COLLECTION, loadEntity };
  }

  source(element) {
    return treeOf(uriIn(element, "file"), uriOfSource(element));
  }

  document(uri) {
    const members = settingsOf(this.#case, "collection").flatMap((each) => each.elements("source"));
    const declared = [...settingsOf(this.#case, "source"), ...members].find((each) => uriOfSource(each) === uri);
    return declared ? this.source(declared) : treeOf(this.#resource(uri)?.file ?? uri, uri);
  }

  text(uri, asked) {
    const { file = uri, encoding = asked } = this.#resource(uri) ?? {};
    return decodeText(readBytes(file), { uri, encoding });
  }

  collection(uri) {
    const isAt = (each) => (each.attribute("uri") ? uriIn(each, "uri") : DEFAULT_COLLECTION) === uri;
    const declared = settingsOf(this.#case, "collection").find(isAt);
    if (!declared) throw new ImagoError("IMAGO_NOT_FOUND", `there is no collection ${uri}.`);
    return declared.elements("source").map(uriOfSource);
  }

  now() {
    return this.#now;
  }

  message() {}

  #resource(uri) {
    const declared = settingsOf(this.#case, "resource").find((each) => uriIn(each, "uri") === uri);
    return declared && { file: uriIn(declared, "file"), encoding: declared.attribute("encoding") };
  }
}

function uriOfSource(element) {
  return uriIn(element, "uri") ?? uriIn(element, "file");
}
