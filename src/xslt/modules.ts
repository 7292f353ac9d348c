import { ImagoError, isNotFound, type Location } from "../errors.js";
import type { Source } from "../sources/source.js";
import { resolveUri } from "../sources/uri.js";
import { XML_NAMESPACE } from "../xml/names.js";
import { rootElement, type XmlNode } from "../xml/node.js";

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

type Open = (uri: string, base?: string) => Source;

/** Loads the stylesheet at `src` with all that it imports and includes, at any depth. */
export async function loadModules(src: string, open: Open): Promise<Modules> {
  const byUri = new Map<string, Module>();

  async function load(source: Source, chain: readonly string[], from?: Location): Promise<Module> {
    const { uri } = source;
    if (chain.includes(uri)) {
      const cycle = [...chain.slice(chain.indexOf(uri)), uri].join(" → ");
      throw compileError(`XTSE0210 a stylesheet imports or includes itself: ${cycle}`, from);
    }
    const known = byUri.get(uri);
    if (known) return known;

    const root = await readRoot(source, from);
    const references = new Map<number, Module>();
    const module: Module = { uri, root, simplified: root.name.uri !== XSLT_NAMESPACE, references };
    byUri.set(uri, module);
    for (const element of declarationsOf(module).filter((each) => isXslt(each, "import", "include"))) {
      const target = open(hrefOf(element), baseUriOf(element, module));
      const conditional = [element, root].some((each) => each.attribute("use-when") !== undefined);
      if (conditional && !(await target.exists())) continue;
      references.set(element.index, await load(target, [...chain, uri], element.location));
    }
    return module;
  }

  return { principal: await load(open(src), []), byUri };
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

async function readRoot(source: Source, from?: Location): Promise<XmlNode> {
  const tree = await source.tree({ positions: true }).catch((thrown: unknown) => {
    // The page exists and the site is broken, so this is no 404.
    throw isNotFound(thrown) ? compileError(`XTSE0165 a stylesheet cannot be read: ${thrown.message}`, from) : thrown;
  });
  const root = rootElement(tree);
  if (root && isStylesheet(root)) return root;
  throw compileError(
    "XTSE0150 this is not a stylesheet: its root must be xsl:stylesheet or have an xsl:version attribute, " +
      `with xsl bound to ${XSLT_NAMESPACE}.`,
    { ...root?.location, uri: source.uri },
  );
}

function isStylesheet(root: XmlNode): boolean {
  return isXslt(root, "stylesheet", "transform", "package") || root.attribute("version", XSLT_NAMESPACE) !== undefined;
}

function hrefOf(element: XmlNode): string {
  const href = element.attribute("href");
  if (href === undefined) throw compileError(`XTSE0010 ${element.name.lexical} needs an href.`, element.location);
  return href.trim();
}
