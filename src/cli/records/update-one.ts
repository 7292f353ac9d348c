import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { ImagoError, messageOf } from "../../base/errors.js";
import { updateRecord } from "../../features/records/update.js";
import { print } from "../print.js";
import { type StoreFlags, withStore } from "./site-store.js";

/** Replaces a record with the content of a file. */
export async function updateOne(name: string, id: string, file: string, flags: StoreFlags): Promise<void> {
  const xml = await (file === "-" ? buffer(process.stdin) : readFile(file)).catch((error) => {
    throw new ImagoError("IMAGO_BAD_SOURCE", `${file} cannot be read: ${messageOf(error)}`);
  });
  await withStore(flags, (store) => updateRecord(store, name, id, xml));
  await print(`Updated 1 record in ${name}.\n`);
}
