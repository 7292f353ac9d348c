import { counted, printable } from "../../base/wording.js";
import type { CollectionInfo } from "../../features/records/store.js";
import { print } from "../print.js";
import { jsonText } from "./output.js";
import { type StoreFlags, withStore } from "./site-store.js";

export async function list(flags: StoreFlags & { json?: boolean }): Promise<void> {
  const collections = (await withStore(flags, (store) => store.list())).map(described);
  if (flags.json) return print(jsonText(collections));
  if (collections.length === 0) process.stderr.write('There are no collections. "imago records import" makes one.\n');
  const nameWidth = Math.max(...collections.map(({ name }) => name.length));
  const lengthWidth = Math.max(...collections.map(({ length }) => counted(length, "record").length));
  const lines = collections.map(({ name, length, fields, expires }) => {
    const columns = [name.padEnd(nameWidth), counted(length, "record").padEnd(lengthWidth), fields.join(" ")];
    return `${printable(columns.join("  "))}${expires ? `  (expires ${expires})` : ""}\n`;
  });
  await print(lines.join(""));
}

function described({ name, length, fields, layout, modified, expires }: CollectionInfo) {
  const time = (milliseconds: number): string => new Date(milliseconds).toISOString();
  return { name, length, fields, layout, modified: time(modified), expires: expires ? time(expires) : null };
}
