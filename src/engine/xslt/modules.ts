import { ImagoError, isNotFound, type Location } from "../../base/errors.js";
import { currentLimits, pastDepth } from "../../base/limits.js";
import { resolveUri } from "../../base/uri.js";
import { XML_NAMESPACE } from "../xml/names.js";
import { rootElement, XmlNode } from "../xml/node.js";
import { ELEMENT, type Tree } from "../xml/tree.js";

export const XSLT_NAMESPACE = "http://www.w3.org/1999/XSL/Transform";

/** One file of a stylesheet. */
export interface Module {
  readonly uri: string;
  /** An xsl:stylesheet or, in a simplified module, a literal result element. Its tree has positions. */
  readonly root: XmlNode;
  readonly simplified: boolean;
  /**
   * The module that each xsl:import and xsl:include names, by the element's index. One that is missing has no entry
   * if use-when may exclude it: that is for the engine to say.
   */
  readonly references: ReadonlyMap<number, Module>;
}

export interface Modules {
  readonly principal: Module;
  readonly byUri: ReadonlyMap<string, Module>;
}

/** A file of a stylesheet, as its host gives it. A read that fails throws an ImagoError. */
interface Source {
  readonly uri: string;
  exists(): Promise<boolean>;
  tree(options: { readonly positions: true }): Promise<Tree>;
}

type Open = (uri: string, base?: string) => Source;

/**
 * Loads the stylesheet at `src` with all that it imports and includes. With `principalId`, it is the
 * stylesheet of that ID that the document embeds.
 */
export async function loadModules(src: string, open: Open, principalId?: string): Promise<Modules> {
  const byUri = new Map<string, Module>();

  async function load(source: Source, id: string | undefined, chain: string[], from?: XmlNode): Promise<Module> {
    const key = id ? `${source.uri}#${id}` : source.uri;
    if (chain.includes(key)) {
      const cycle = [...chain.slice(chain.indexOf(key)), key].join(" → ");
      const code = from?.name.local === "include" ? "XTSE0180" : "XTSE0210";
      throw compileError(`${code} a stylesheet imports or includes itself: ${cycle}`, from?.location);
    }
    const known = byUri.get(key);
    if (known) return known;
    const tooDeep = pastDepth("include-depth", currentLimits(), [...chain, key], from?.location);
    if (tooDeep) throw tooDeep;

    const root = await readRoot(source, id, from?.location);
    const references = new Map<number, Module>();
    const module: Module = { uri: source.uri, root, simplified: root.name.uri !== XSLT_NAMESPACE, references };
    byUri.set(key, module);
    for (const element of declarationsOf(module).filter((each) => isXslt(each, "import", "include"))) {
      // That it lacks an href is for the engine to say.
      const [href, fragment] = element.attribute("href")?.trim().split("#") ?? [];
      if (href === undefined) continue;
      const target = open(href, baseUriOf(element, module));
      const conditional = [element, root].some((each) => each.attribute("use-when") !== undefined);
      if (conditional && !(await target.exists())) continue;
      references.set(element.index, await load(target, fragment, [...chain, key], element));
    }
    return module;
  }

  return { principal: await load(open(src), principalId, []), byUri };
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

async function readRoot(source: Source, id: string | undefined, from?: Location): Promise<XmlNode> {
  const tree = await source.tree({ positions: true }).catch((thrown: unknown) => {
    // The page exists and the site is broken, so this is no 404.
    throw isNotFound(thrown) ? compileError(`XTSE0165 a stylesheet cannot be read: ${thrown.message}`, from) : thrown;
  });
  const root = id ? embeddedRoot(tree, id) : rootElement(tree);
  if (root && isStylesheet(root)) return root;
  if (id) throw compileError(`XTSE0165 ${source.uri} holds no stylesheet with the ID "${id}".`, from);
  const code = from ? "XTSE0165" : root?.name.uri === XSLT_NAMESPACE ? "XTSE0010" : "XTSE0150";
  throw compileError(
    `${code} this is not a stylesheet: its root must be xsl:stylesheet or have an xsl:version attribute, ` +
      `with xsl bound to ${XSLT_NAMESPACE}.`,
    { ...root?.location, uri: source.uri },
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
