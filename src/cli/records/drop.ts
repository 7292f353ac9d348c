import { noCollection } from "../../features/records/faults.js";
import { print } from "../print.js";
import { type StoreFlags, withStore } from "./site-store.js";

export async function drop(name: string, flags: StoreFlags): Promise<void> {
  if (!(await withStore(flags, (store) => store.drop(name)))) throw noCollection(name);
  await print(`Dropped ${name}.\n`);
}
