import { XmlNode } from "../../xml/node.js";
import { DOCUMENT, ELEMENT, TEXT } from "../../xml/tree.js";
import { ArrayItem, flatten } from "../../xpath/values/arrays.js";
import { stringOf } from "../../xpath/values/cast.js";
import { type Item, isAtomic } from "../../xpath/values/items.js";
import { MapItem } from "../../xpath/values/maps.js";
import { buildSequence, type Writer, writeItems } from "./construct.js";
import type { Output } from "./output.js";
import { SequenceOutput } from "./sequence-output.js";
import type { Transformation } from "./transformation.js";

// xsl:where-populated, xsl:on-empty and xsl:on-non-empty (XSLT 3.0, 8.4).

export function writePopulated(t: Transformation, out: Output, write: Writer): void {
  for (const item of buildSequence(t, write)) {
    if (!isDeemedEmpty(item)) out.item(item);
  }
}

/** Collects what the ordinary instructions of a sequence constructor give, and puts off the conditional ones. */
class ConditionalOutput extends SequenceOutput {
  onEmpty: Writer | undefined = undefined;
  /** Each with the number of items that come before it. */
  readonly onNonEmpty: (readonly [place: number, write: Writer])[] = [];
}

export function writeConditionally(t: Transformation, out: Output, write: (out: ConditionalOutput) => void): void {
  const content = new ConditionalOutput(t.dialect);
  write(content);
  const { items, onEmpty, onNonEmpty } = content;
  if (items.every(isVacuous)) return onEmpty ? onEmpty(out) : writeItems(out, items);
  let from = 0;
  for (const [place, writeMore] of onNonEmpty) {
    writeItems(out, items.slice(from, place));
    writeMore(out);
    from = place;
  }
  writeItems(out, items.slice(from));
}

export function onEmpty(out: ConditionalOutput, write: Writer): void {
  out.onEmpty = write;
}

export function onNonEmpty(out: ConditionalOutput, write: Writer): void {
  out.onNonEmpty.push([out.items.length, write]);
}

function isDeemedEmpty(item: Item): boolean {
  if (item instanceof XmlNode) return item.kind <= ELEMENT ? isChildless(item) : item.stringValue === "";
  if (item instanceof ArrayItem) return flatten([item]).every(isDeemedEmpty);
  return item instanceof MapItem ? item.size === 0 : isAtomic(item) && stringOf(item) === "";
}

function isVacuous(item: Item): boolean {
  if (item instanceof XmlNode) return (item.kind === DOCUMENT || item.kind === TEXT) && isDeemedEmpty(item);
  if (item instanceof ArrayItem) return flatten([item]).every(isVacuous);
  return isAtomic(item) && stringOf(item) === "";
}

function isChildless({ tree, index }: XmlNode): boolean {
  return tree.content(index) === tree.end(index);
}
