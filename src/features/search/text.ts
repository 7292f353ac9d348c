import { XHTML_NAMESPACE } from "../../engine/xml/names.js";
import { ELEMENT, TEXT, type Tree } from "../../engine/xml/tree.js";

function names(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

// The local names of XHTML, DocBook, DITA, TEI and Cocoon's documents. Any other name is judged by its place.

/** Blocks that hold running text. */
const PARAGRAPHS = names(`p para simpara title subtitle h1 h2 h3 h4 h5 h6 head li dt dd td th entry cell caption
  figcaption summary div pre blockquote abstract shortdesc programlisting screen codeblock source note item l`);
const OTHER_BLOCKS = names(`br hr lb img ul ol dl table tr row section article aside figure fig list listitem
  itemizedlist orderedlist variablelist simplelist member footnote fn indexterm primary secondary`);
const INLINES = names(`a abbr b cite code del em i ins kbd mark q s samp small span strong sub sup tt u var emphasis
  literal phrase replaceable subscript superscript link ulink ph codeph hi`);
const TITLES = names("title h1");
const NOT_PROSE = names("script style");
const PROSE_ATTRIBUTES = names("title alt");

export interface DocumentText {
  /** Empty if the document has none. */
  readonly title: string;
  readonly text: string;
}

/** What a reader would see of a document in any vocabulary. The text does not repeat the title. */
export function textOf(tree: Tree): DocumentText {
  for (let node = 1; node < tree.size; node++) {
    const title = tree.kind(node) === ELEMENT && TITLES.has(tree.name(node).local) && prose(tree, node);
    if (title) return { title, text: prose(tree, 0, node) };
  }
  return { title: "", text: prose(tree, 0) };
}

interface OpenElement {
  readonly end: number;
  readonly isInline: boolean;
  readonly isParagraph: boolean;
  readonly isMixed: boolean;
}

/** The text within `top`, with a space at each edge of a block. It does not recurse, so any depth will do. */
function prose(tree: Tree, top: number, omitted?: number): string {
  const pieces: string[] = [];
  const open = [opened(tree, top, false)];
  for (let node = tree.content(top); node < tree.end(top); ) {
    while (node >= open[open.length - 1].end) if (!open.pop()?.isInline) pieces.push(" ");
    if (tree.kind(node) !== ELEMENT) {
      if (tree.kind(node) === TEXT) pieces.push(tree.stringValue(node));
      node++;
    } else if (node === omitted || isCode(tree, node)) {
      pieces.push(" ");
      node = tree.end(node);
    } else {
      const element = opened(tree, node, isInline(tree, node, open[open.length - 1]));
      if (!element.isInline) pieces.push(" ", ...proseAttributes(tree, node));
      open.push(element);
      node = tree.content(node);
    }
  }
  return pieces
    .join("")
    .replaceAll("\u00AD", "")
    .replace(/[\s\p{Cc}\uFFFE\uFFFF]+/gu, " ")
    .trim();
}

function opened(tree: Tree, node: number, isInline: boolean): OpenElement {
  const end = tree.end(node);
  let isMixed = false;
  for (let child = tree.content(node); child < end && !isMixed; child = tree.end(child)) {
    isMixed = tree.kind(child) === TEXT && /\S/.test(tree.stringValue(child));
  }
  const isParagraph = isInline || (tree.kind(node) === ELEMENT && PARAGRAPHS.has(tree.name(node).local));
  return { end, isInline, isParagraph, isMixed };
}

function isInline(tree: Tree, node: number, parent: OpenElement): boolean {
  const { local } = tree.name(node);
  if (PARAGRAPHS.has(local) || OTHER_BLOCKS.has(local)) return false;
  if (INLINES.has(local)) return parent.isMixed || parent.isParagraph;
  // Elements of one name that touch are the items of a list, even amid text.
  const isTwin = (sibling: number): boolean => sibling >= 0 && tree.type(sibling) === tree.type(node);
  const next = tree.end(node) < parent.end ? tree.end(node) : -1;
  return parent.isMixed && !isTwin(tree.previousSibling(node)) && !isTwin(next);
}

function isCode(tree: Tree, node: number): boolean {
  const { local, uri } = tree.name(node);
  return NOT_PROSE.has(local) && (uri === XHTML_NAMESPACE || /^(?:head|body)$/.test(parentName(tree, node)));
}

function parentName(tree: Tree, node: number): string {
  return tree.parent(node) > 0 ? tree.name(tree.parent(node)).local : "";
}

function proseAttributes(tree: Tree, node: number): string[] {
  const values: string[] = [];
  for (let attribute = node + 1; attribute < tree.content(node); attribute++) {
    if (PROSE_ATTRIBUTES.has(tree.name(attribute).local)) values.push(`${tree.stringValue(attribute)} `);
  }
  return values;
}
