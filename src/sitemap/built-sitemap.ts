import { isScript } from "../base/uri.js";
import { TreeBuilder } from "../engine/xml/builder.js";
import { qname } from "../engine/xml/names.js";
import type { Tree } from "../engine/xml/tree.js";
import { elementOf, type Pipeline, type Written } from "./builder.js";
import { SITEMAP_NAMESPACE } from "./compile-elements.js";

/** The kind of component that each element names with its type. */
const KINDS: Readonly<Record<string, string | undefined>> = {
  match: "matcher",
  act: "action",
  generate: "generator",
  transform: "transformer",
  serialize: "serializer",
  read: "reader",
};

/** The sitemap that pipelines in code stand for. Each element has the place of the call that made it. */
export function builtSitemap(pipelines: readonly Pipeline[], uri: string): Tree {
  const builder = new TreeBuilder(uri);
  const positions: number[] = [];
  const entityUris = new Map<number, string>();
  Object.assign(builder.facts, { positions, entityUris });

  function write({ name, attributes, children, location }: Written): void {
    const node = builder.size;
    entityUris.set(node, location.uri);
    if (location.line && location.column)
      [positions[2 * node], positions[2 * node + 1]] = [location.line, location.column];
    builder.startElement(qname(name, SITEMAP_NAMESPACE, "map"));
    for (const [key, value] of Object.entries(attributes)) builder.attribute(qname(key), value);
    for (const child of children) write(child);
    builder.endElement();
  }

  const section = (name: string, children: Written[]): Written => ({
    name,
    attributes: {},
    children,
    location: { uri },
  });
  const elements = pipelines.map(elementOf);
  const declared = elements.flatMap(modulesIn).map((declaration) => section(`${declaration.name}s`, [declaration]));
  write(section("sitemap", [section("components", declared), section("pipelines", elements)]));
  return builder.finish();
}

/** A type that is the path of a module declares that module, under its path as a name. */
function modulesIn({ name, attributes: { type = "" }, children, location }: Written): Written[] {
  const kind = isScript(type) ? KINDS[name] : undefined;
  const own = kind ? [{ name: kind, attributes: { name: type, src: type }, children: [], location }] : [];
  return [...own, ...children.flatMap(modulesIn)];
}
