import type { Module } from "../modules.js";

const XALAN_NAMESPACES = ["http://xml.apache.org/xalan", "http://xml.apache.org/xslt"];

/** Xalan's `component` may give any namespace a class or a package. The result has what `src` names, by namespace. */
export function javaNamespacesOf(modules: Iterable<Module>): Map<string, string> {
  const found = new Map<string, string>();
  for (const component of [...modules].flatMap(({ root }) => root.elements("component"))) {
    if (!XALAN_NAMESPACES.includes(component.name.uri)) continue;
    const uri = component.namespaces.uriOf(component.attribute("prefix")?.trim() ?? "");
    const script = component.elements("script").find((each) => each.attribute("lang") === "javaclass");
    const src = script?.attribute("src")?.trim();
    if (uri && src) found.set(uri, `xalan://${src.replace(/^class:|.*\//, "")}`);
  }
  return found;
}
