import { fail } from "../../xpath/error.js";
import { describeValue } from "../../xpath/values/cast.js";
import type { Atomic, Sequence } from "../../xpath/values/items.js";
import { MapItem } from "../../xpath/values/maps.js";

// xsl:map and xsl:map-entry (XSLT 3.0, 21.3).

export function mapOfEntry(key: Atomic, value: Sequence): MapItem {
  return MapItem.of([[key, value]]);
}

export function joinMaps(maps: Sequence): MapItem {
  const pairs: [Atomic, Sequence][] = [];
  for (const map of maps) {
    if (!(map instanceof MapItem))
      fail("XTTE3375", "the content of xsl:map must be maps, as xsl:map-entry gives them.");
    for (const { key, value } of map.entries()) pairs.push([key, value]);
  }
  return MapItem.of(pairs, (_earlier, _later, key) =>
    fail("XTDE3365", `xsl:map is given two entries with the key ${describeValue(key)}.`),
  );
}
