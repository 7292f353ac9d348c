import { ImagoError, isNotFound, type Location } from "../../base/errors.js";
import { currentLimits, pastDepth } from "../../base/limits.js";
import { resolveUri, schemeOf } from "../../base/uri.js";
import { XML_NAMESPACE } from "../xml/names.js";
import { rootElement, XmlNode } from "../xml/node.js";
import { ELEMENT, type Tree } from "../xml/tree.js";

export const XSLT_NAMESPACE = "http://www.w3.org/1999/XSL/Transform";

/** One file of a stylesheet. */
export interface Module {
  readonly uri: string;
  /** The URI, with the ID of an embedded stylesheet. */
  readonly key: string;
  /** An xsl:stylesheet or, in a simplified module, a literal result element. Its tree has positions. */
  readonly root: XmlNode;
  readonly simplified: boolean;
  /** The modules that were loaded ahead for xsl:import and xsl:include, by the element's index. */
  readonly references: Map<number, Module>;
}

export interface Modules {
  readonly principal: Module;
  /** Those that are loaded so far, by their keys. */
  readonly byUri: ReadonlyMap<string, Module>;
  /** Loads one more at once. `chain` has the keys of the modules that lead to it. */
  load(href: string, base: string, chain: readonly string[], from?: XmlNode): Module;
}

/** A file of a stylesheet, as its host gives it. A read that fails throws an ImagoError. */
interface Source {
  readonly uri: string;
  tree(options: { readonly positions: true }): Promise<Tree>;
  treeNow(options: { readonly positions: true }): Tree;
}

type Open<Opened = Source> = (uri: string, base?: string) => Opened;

/**
 * Loads the stylesheet at `src` with all that it imports and includes for certain. What depends on a static
 * expression waits until it is read. With `principalId`, it is the stylesheet of that ID that the document embeds.
 */
export async function loadModules(src: string, open: Open, principalId?: string): Promise<Modules> {
  const byUri = new Map<string, Module>();

  async function load(source: Source, id: string | undefined, chain: string[], from?: XmlNode): Promise<Module> {
    const key = checkedKey(source.uri, id, chain, from);
    const known = byUri.get(key);
    if (known) return known;
    const tree = await source.tree({ positions: true }).catch((thrown: unknown) => unreadable(thrown, from));
    const module = moduleAt(rootIn(tree, source.uri, id, from), source.uri, key);
    byUri.set(key, module);
    for (const element of referencesIn(module)) {
      if (!isCertain(element) || !isCertain(module.root)) continue;
      // That it lacks an href is for the engine to say.
      const [href, fragment] = element.attribute("href")?.trim().split("#") ?? [];
      if (href === undefined) continue;
      const target = open(href, baseUriOf(element, module));
      module.references.set(element.index, await load(target, fragment, [...chain, key], element));
    }
    return module;
  }

  return { principal: await load(open(src), principalId, []), byUri, load: loader(byUri, open) };
}

/** The stylesheet that a document or element is. `read` gives the trees of its other modules as they are needed. */
export function modulesFrom(node: XmlNode, read: (uri: string) => Tree, uri = node.tree.facts.uri ?? ""): Modules {
  const root = checkedRoot(node.kind === ELEMENT ? node : node.elements()[0], uri);
  // The node need not be what the file at its base URI holds, so it may well import that file.
  const principal = moduleAt(root, uri, `${uri}#`);
  const byUri = new Map([[principal.key, principal]]);
  const open = (href: string, base = uri) => {
    if (base === "" && !schemeOf(href)) {
      throw compileError(`XTSE0165 "${href}" cannot be found from a stylesheet that has no base URI.`);
    }
    const target = resolveUri(href, base);
    return { uri: target, treeNow: () => read(target) };
  };
  return { principal, byUri, load: loader(byUri, open) };
}

function loader(byUri: Map<string, Module>, open: Open<Omit<Source, "tree">>): Modules["load"] {
  return (reference, base, chain, from) => {
    const [href, id] = reference.trim().split("#");
    const source = open(href, base);
    const key = checkedKey(source.uri, id, chain, from);
    const module = byUri.get(key) ?? moduleAt(rootIn(treeOf(source, from), source.uri, id, from), source.uri, key);
    byUri.set(key, module);
    return module;
  };
}

function treeOf(source: Omit<Source, "tree">, from?: XmlNode): Tree {
  try {
    return source.treeNow({ positions: true });
  } catch (thrown) {
    return unreadable(thrown, from);
  }
}

/** The page exists and the site is broken, so this is no 404. */
function unreadable(thrown: unknown, from?: XmlNode): never {
  if (!isNotFound(thrown)) throw thrown;
  const what = from?.name.local === "use-package" ? "XTSE3000 a package" : "XTSE0165 a stylesheet";
  throw compileError(`${what} cannot be read: ${thrown.message}`, from?.location);
}

function checkedKey(uri: string, id: string | undefined, chain: readonly string[], from?: XmlNode): string {
  const key = id ? `${uri}#${id}` : uri;
  if (chain.includes(key)) {
    const cycle = [...chain.slice(chain.indexOf(key)), key].join(" → ");
    const code = from?.name.local === "include" ? "XTSE0180" : "XTSE0210";
    throw compileError(`${code} a stylesheet imports or includes itself: ${cycle}`, from?.location);
  }
  const tooDeep = pastDepth("include-depth", currentLimits(), [...chain, key], from?.location);
  if (tooDeep) throw tooDeep;
  return key;
}

function moduleAt(root: XmlNode, uri: string, key: string): Module {
  return { uri, key, root, simplified: root.name.uri !== XSLT_NAMESPACE, references: new Map() };
}

function isCertain(element: XmlNode): boolean {
  return ["use-when", "_use-when", "_href"].every((name) => element.attribute(name) === undefined);
}

/** The xsl:import and xsl:include elements. */
export function referencesIn(module: Module): XmlNode[] {
  return declarationsOf(module).filter((each) => isXslt(each, "import", "include"));
}

export function compileError(message: string, location?: Location): ImagoError {
  return new ImagoError("IMAGO_XSLT_COMPILE", message, location);
}

/** Whether the node is in the XSLT namespace and has one of these local names. */
export function isXslt(node: XmlNode, ...locals: string[]): boolean {
  return node.name.uri === XSLT_NAMESPACE && locals.includes(node.name.local);
}

/** The top-level XSLT elements. */
export function declarationsOf(module: Module): XmlNode[] {
  return module.simplified ? [] : module.root.elements().filter((each) => each.name.uri === XSLT_NAMESPACE);
}

/** XML Base, section 4.2. */
export function baseUriOf(element: XmlNode, module: Module): string {
  const { parent, tree, index } = element;
  const outer = tree.facts.entityUris?.get(index) ?? (parent ? baseUriOf(parent, module) : module.uri);
  const own = element.attribute("base", XML_NAMESPACE);
  return own === undefined ? outer : resolveUri(own, outer);
}

function rootIn(tree: Tree, uri: string, id: string | undefined, from?: XmlNode): XmlNode {
  if (!id) return checkedRoot(rootElement(tree), uri, from);
  const root = embeddedRoot(tree, id);
  if (root && isStylesheet(root)) return root;
  throw compileError(`XTSE0165 ${uri} holds no stylesheet with the ID "${id}".`, from?.location);
}

function checkedRoot(root: XmlNode | undefined, uri: string, from?: XmlNode): XmlNode {
  if (root && isStylesheet(root)) return root;
  const code = from ? "XTSE0165" : root?.name.uri === XSLT_NAMESPACE ? "XTSE0010" : "XTSE0150";
  throw compileError(
    `${code} this is not a stylesheet: its root must be xsl:stylesheet or have an xsl:version attribute, ` +
      `with xsl bound to ${XSLT_NAMESPACE}.`,
    { ...root?.location, uri },
  );
}

function isStylesheet(root: XmlNode): boolean {
  return isXslt(root, "stylesheet", "transform", "package") || root.attribute("version", XSLT_NAMESPACE) !== undefined;
}

/** Section 3.11. The attribute `id` of xsl:stylesheet counts even where no DTD declares it as an ID. */
function embeddedRoot(tree: Tree, id: string): XmlNode | undefined {
  for (let index = 0; index < tree.size; index++) {
    const node = new XmlNode(tree, index);
    if (node.kind !== ELEMENT) continue;
    const ids = [node.attribute("id"), node.attribute("id", XML_NAMESPACE)];
    if (tree.facts.ids?.get(id) === index || (ids.includes(id) && isStylesheet(node))) return node;
  }
  return undefined;
}
