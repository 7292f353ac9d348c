import { navigate } from "../../features/records/record.js";
import type { Ancestor } from "../../features/records/store.js";
import { print } from "../print.js";
import { jsonText, printableXml } from "./output.js";
import { type StoreFlags, withStore } from "./site-store.js";

export interface GetFlags extends StoreFlags {
  readonly position?: number;
  readonly json?: boolean;
}

export async function get(name: string, which: { id: string } | { position: number }, flags: GetFlags): Promise<void> {
  const found = await withStore(flags, (store) => store.read(name, (view) => navigate(view, which)));
  const { record, length, previous = null, next = null, parent, root } = found;
  if (!flags.json) return print(`${process.stdout.isTTY ? printableXml(record.xml) : record.xml}\n`);
  await print(jsonText({ ...record, length, previous, next, parent: described(parent), root: described(root) }));
}

function described(ancestor: Ancestor | undefined): { name: string; xml: string } | null {
  return ancestor ? { name: ancestor.name, xml: ancestor.xml } : null;
}
