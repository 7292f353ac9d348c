import { ImagoError } from "../../../base/errors.js";
import { defineTransformer } from "../../../pipeline/component.js";
import { XmlNode } from "../../../engine/xml/node.js";
import type { Receiver } from "../../../engine/xml/receiver.js";
import { ELEMENT, type Tree } from "../../../engine/xml/tree.js";
import { wholeNumber } from "../whole-number.js";
import { pageName, writeItemLinks, writePageLinks } from "./links.js";
import { matches, type Pagesheet, readPagesheet } from "./pagesheet.js";

interface Item {
  readonly group: string;
  readonly number: number;
  readonly page: number;
  readonly node: number;
}

interface Layout {
  readonly total: number;
  /** By node: the page of each counted element, and the items. */
  readonly pages: ReadonlyMap<number, number>;
  readonly items: ReadonlyMap<number, Item>;
}

/** Keeps one page, or one item, of a document that the pagesheet at `src` divides, and adds links to the others. */
export const paginateTransformer = defineTransformer({
  name: "paginate",
  javaClasses: ["org.apache.cocoon.transformation.pagination.Paginator"],
  async transform(input, step, context) {
    if (!step.src) throw new ImagoError("IMAGO_COMPONENT", "the transformer needs a pagesheet in src.", step.location);
    const sheet = readPagesheet(await context.open(step.src).tree({ positions: true }));
    const layout = layOut(input, sheet);
    const uri = context.request.uri();
    const page = wholeNumber(step, "page", 1);
    const number = wholeNumber(step, "item", 0);
    const group = [...layout.items.values()].filter((each) => each.group === step.parameters["item-group"]);
    const item: Item | undefined = group[number - 1];

    function isShown(node: number): boolean {
      if (!layout.pages.has(node)) return true;
      if (number === 0) return layout.pages.get(node) === page;
      return item !== undefined && item.node < input.end(node) && node < input.end(item.node);
    }

    function write(node: XmlNode, out: Receiver): void {
      if (node.kind !== ELEMENT) return node.copyTo(out);
      if (!isShown(node.index)) return;
      node.copyStartTo(out);
      const own = layout.items.get(node.index);
      if (own) {
        out.attribute(pageName("item"), String(own.number));
        out.attribute(pageName("item-group"), own.group);
      }
      for (const child of node.children()) write(child, out);
      if (input.parent(node.index) === 0) writeLinks(out);
      out.endElement();
    }

    function writeLinks(out: Receiver): void {
      if (number === 0) writePageLinks({ current: page, total: layout.total, uri }, sheet.rulesFor(page), out);
      else writeItemLinks({ current: number, total: group.length, uri }, item?.page ?? 0, out);
    }

    return (out) => {
      if (input.facts.doctype) out.doctype(input.facts.doctype);
      for (const node of new XmlNode(input).children()) write(node, out);
    };
  },
});

function layOut(tree: Tree, sheet: Pagesheet): Layout {
  const pages = new Map<number, number>();
  const items = new Map<number, Item>();
  const counts = new Map<string, number>();
  let page = { number: 1, elements: 0, characters: 0 };
  // An element inside a counted one stays on its page.
  let countedEnd = 0;
  for (let node = 0; node < tree.size; node++) {
    if (tree.kind(node) !== ELEMENT) continue;
    const element = new XmlNode(tree, node);
    const rules = sheet.rulesFor(page.number);
    if (node >= countedEnd && matches(rules, element)) {
      if (page.elements >= rules.elements || page.characters > rules.characters) {
        page = { number: page.number + 1, elements: 0, characters: 0 };
      }
      page.elements++;
      page.characters += element.stringValue.length;
      pages.set(node, page.number);
      countedEnd = tree.end(node);
    }
    const group = sheet.groups.find((each) => matches(each, element))?.name;
    if (group === undefined) continue;
    const number = (counts.get(group) ?? 0) + 1;
    counts.set(group, number);
    items.set(node, { group, number, page: page.number, node });
  }
  return { total: page.number, pages, items };
}
