import { isUtf8 } from "node:buffer";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "dot-properties";
import { TreeBuilder } from "../engine/xml/builder.js";
import type { QName } from "../engine/xml/names.js";
import { decodeText } from "../engine/xml/plain-text.js";
import { Relay } from "../engine/xml/relay.js";
import { Tree } from "../engine/xml/tree.js";

export type Properties = ReadonlyMap<string, string>;

/** The second holds the settings of Cocoon's default running mode, which win. */
const FOLDERS = ["WEB-INF/properties", "WEB-INF/properties/prod"];

/** Java's rule for these files: UTF-8, or else ISO-8859-1. */
export function propertiesText(bytes: Uint8Array, uri: string): string {
  return decodeText(bytes, { uri, encoding: isUtf8(bytes) ? "UTF-8" : "ISO-8859-1" });
}

export function readProperties(root: string): Properties {
  const properties = new Map<string, string>();
  for (const folder of FOLDERS.map((name) => join(root, name)).filter((each) => existsSync(each))) {
    for (const name of readdirSync(folder)
      .filter((each) => /^[^.].*\.properties$/.test(each))
      .sort()) {
      const text = propertiesText(readFileSync(join(folder, name)), pathToFileURL(join(folder, name)).href);
      for (const [key, value] of Object.entries(parse(text))) properties.set(key, value as string);
    }
  }
  return new Map([...properties].map(([key, value]) => [key, substitute(value, properties)]));
}

/** An unknown `${name}` stays as it is. */
function substitute(text: string, properties: Properties): string {
  return text.replace(/\$\{([^{}]+)\}/g, (whole, name: string) => properties.get(name) ?? whole);
}

/** Attributes that name something. In others, such as `pattern`, `test` and `value`, a space at either end counts. */
const NAMING_ATTRIBUTE =
  /^(?:name|id|type|default|src|location|class|resource|set|function|language|element|ns|prefix|uri|uri-prefix|mime-type|from-label|from-position|when)$/;

class Substitution extends Relay {
  properties: Properties = new Map();

  override attribute(name: QName, value: string): void {
    const filled = substitute(value, this.properties);
    super.attribute(name, NAMING_ATTRIBUTE.test(name.local) ? filled.trim() : filled);
  }

  override text(value: string): void {
    // Never empty, so that every node keeps its number and with it its position.
    super.text(substitute(value, this.properties) || " ");
  }
}

/** A sitemap or cocoon.xconf with each `${name}` filled in, and without spaces around its names. */
export function withProperties(tree: Tree, properties: Properties): Tree {
  const builder = new TreeBuilder();
  tree.copy(0, Object.assign(new Substitution(builder), { properties }));
  const { rows, text, values, scopes } = builder.finish();
  return new Tree({ rows, text, values, scopes, facts: tree.facts });
}
