import { resolveUri } from "../../../base/uri.js";
import { baseUriOf, type Module } from "../modules.js";
import { SAXON_NAMESPACE } from "./dialect.js";
import type { Reading } from "./reading.js";

const PROPERTIES = [
  "lang",
  "strength",
  "rules",
  "class",
  "decomposition",
  "ignore-case",
  "ignore-modifiers",
  "case-order",
  "alphanumeric",
];

/**
 * Reads each saxon:collation, before any default-collation can name it. Its `default` attribute has had no effect
 * since Saxon 8.8.
 */
export function readCollations(modules: Iterable<Module>, reading: Reading): void {
  for (const module of modules) {
    for (const element of module.root.elements("collation")) {
      const name = element.attribute("name")?.trim();
      if (element.name.uri !== SAXON_NAMESPACE || !name) continue;
      reading.needsSaxon();
      const given = element.attributes().filter((each) => PROPERTIES.includes(each.name.lexical));
      const query = given.map((each) => `${each.name.local}=${encodeURIComponent(each.stringValue.trim())}`);
      const uri = `${SAXON_NAMESPACE}collation?${query.join(";")}`;
      reading.collations.set(name, uri).set(resolveUri(name, baseUriOf(element, module)), uri);
    }
  }
}
