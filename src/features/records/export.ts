import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { RecordStore, View } from "./store.js";

const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';
/** Records are read in slices of about this many characters, as far as the size of those before tells. */
const SLICE_CHARACTERS = 64_000;
const MOST_ROWS = 64;

/** Writes the document that a collection makes up, as it is at one moment, in UTF-8. It does not end `out`. */
export function exportRecords(store: RecordStore, name: string, out: Writable): Promise<void> {
  return store.read(name, (view) => pipeline(piecesOf(view), out, { end: false }));
}

async function* piecesOf(view: View): AsyncGenerator<string> {
  yield DECLARATION;
  for (let position = 1, count = 1; position <= view.info.length; ) {
    const rows = await view.slice(position, count);
    const text = rows.map(({ lead, xml }) => lead + xml).join("");
    yield text;
    position += count;
    count = Math.min(Math.ceil((count * SLICE_CHARACTERS) / text.length), 2 * count, MOST_ROWS);
  }
  yield await view.tail();
}
