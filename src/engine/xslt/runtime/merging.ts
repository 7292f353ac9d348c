import { fail } from "../../xpath/error.js";
import type { Atomic, Item, Sequence } from "../../xpath/values/items.js";
import { type KeyOrder, keyOrderFor, type SortKey, soleKey } from "./sorting.js";
import type { Transformation } from "./transformation.js";

// xsl:merge (XSLT 3.0, 15).

/** An xsl:merge-source, evaluated. */
export interface MergeSource {
  readonly name: string | undefined;
  /** One for each anchor item. */
  readonly inputs: readonly Sequence[];
  readonly keys: readonly SortKey<Item>[];
  readonly sortsFirst: boolean;
}

/** The items that share a merge key. */
export interface MergeGroup {
  readonly key: readonly Atomic[];
  readonly items: Item[];
  /** Where each of the items comes from. */
  readonly origins: MergeSource[];
  readonly sources: readonly MergeSource[];
}

interface Entry {
  readonly item: Item;
  readonly key: readonly (Atomic | undefined)[];
  readonly source: MergeSource;
}

const ORDER_ATTRIBUTES = ["lang", "order", "collation", "caseOrder", "dataType"] as const;

export function inputsOf(
  anchors: Sequence,
  select: (anchor: Item, position: number, size: number) => Sequence,
): Sequence[] {
  return anchors.map((anchor, at) => select(anchor, at + 1, anchors.length));
}

export function mergeGroups(t: Transformation, sources: readonly MergeSource[]): MergeGroup[] {
  checkAgreement(sources);
  const orders = sources[0].keys.map((key) => keyOrderFor(t, key, "XTTE2230"));
  const compare = (a: Entry, b: Entry): number => {
    let order = 0;
    for (let at = 0; order === 0 && at < orders.length; at++) order = orders[at].compare(a.key[at], b.key[at]);
    return order;
  };
  const entries = sources.flatMap((source) =>
    source.inputs.flatMap((input) => {
      const run = input.map((item) => entryOf(item, source, orders));
      const misplaced = source.sortsFirst
        ? -1
        : run.findIndex((entry, at) => at > 0 && compare(run[at - 1], entry) > 0);
      return misplaced < 0 ? run : outOfOrder(run[misplaced - 1], run[misplaced]);
    }),
  );
  // The sort is stable, and merges runs that are in order without taking them apart.
  entries.sort(compare);

  const groups: MergeGroup[] = [];
  entries.forEach((entry, at) => {
    if (at === 0 || compare(entries[at - 1], entry) !== 0) {
      groups.push({ key: entry.key.filter((value) => value !== undefined), items: [], origins: [], sources });
    }
    const { items, origins } = groups[groups.length - 1];
    items.push(entry.item);
    origins.push(entry.source);
  });
  return groups;
}

export function currentMergeGroup(group: MergeGroup | undefined, name?: string): Sequence {
  if (!group) fail("XTDE3480", "current-merge-group() must stand inside xsl:merge-action.");
  if (name === undefined) return group.items;
  const source = group.sources.find((each) => each.name === name);
  if (!source) fail("XTDE3490", `no xsl:merge-source is named "${name}".`);
  return group.items.filter((_, at) => group.origins[at] === source);
}

export function currentMergeKey(group: MergeGroup | undefined): readonly Atomic[] {
  return group?.key ?? fail("XTDE3510", "current-merge-key() must stand inside xsl:merge-action.");
}

function entryOf(item: Item, source: MergeSource, orders: readonly KeyOrder[]): Entry {
  return { item, source, key: source.keys.map((key, at) => orders[at].convert(soleKey(key.valuesOf(item, 1, 1)))) };
}

function outOfOrder(first: Entry, second: Entry): never {
  const keys = `"${first.key.join(", ")}" comes before "${second.key.join(", ")}"`;
  return fail("XTDE2220", `an input of xsl:merge is not in order: ${keys}. Sort it, or set sort-before-merge="yes".`);
}

function checkAgreement([first, ...others]: readonly MergeSource[]): void {
  for (const { keys } of others) {
    keys.forEach((key, at) => {
      for (const attribute of ORDER_ATTRIBUTES) {
        const [one, other] = [first.keys[at], key].map((each) => each[attribute]?.trim() ?? "");
        if (one !== other)
          fail("XTDE2210", `merge key ${at + 1} says "${one}" in one source, and "${other}" in another.`);
      }
    });
  }
}
