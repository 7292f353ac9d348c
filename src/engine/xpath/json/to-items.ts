import { ArrayItem } from "../values/arrays.js";
import { EMPTY, type Item, type Sequence } from "../values/items.js";
import { MapItem } from "../values/maps.js";
import { type JsonOptions, type JsonReceiver, readJson } from "./read.js";

interface Container {
  readonly kind: "map" | "array";
  /** Its key in the object that holds it. */
  readonly key: string | undefined;
  readonly members: [key: string, value: Sequence][];
}

/** Gives JSON as maps, arrays, strings, doubles and booleans (F&O 3.1, 17.5.1). Null is undefined. */
export function jsonToItem(json: string, options: JsonOptions): Item | undefined {
  const top: Container = { kind: "array", key: undefined, members: [] };
  const open = [top];
  const add = (value: Sequence, key = ""): unknown => open[open.length - 1].members.push([key, value]);
  const receiver: JsonReceiver = {
    start: (kind, key) => open.push({ kind, key, members: [] }),
    end() {
      const { kind, key, members } = open.pop() ?? top;
      add([kind === "map" ? MapItem.of(members) : new ArrayItem(members.map(([, value]) => value))], key);
    },
    leaf(kind, text, key) {
      if (kind === "null") add(EMPTY, key);
      else if (kind === "string") add([text], key);
      else add([kind === "number" ? Number(text) : text === "true"], key);
    },
  };
  readJson(json, receiver, options);
  return top.members[0][1][0];
}
