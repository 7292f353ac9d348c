import { TextStore } from "../../xml/builder.js";
import type { Fields, IndexedRow } from "../store.js";

// Rows cross threads as one string: cloning them as objects would cost nearly as much as parsing.

/** No XML text can contain it. */
const END = "\0";

export interface SplitRow extends IndexedRow {
  readonly line: number;
}

export class RowPacker {
  readonly #text = new TextStore();
  count = 0;

  get length(): number {
    return this.#text.length;
  }

  add({ position, id, parent, line, lead, xml, fields }: SplitRow): void {
    const names = Object.keys(fields);
    const parts = [position, id, parent, line, lead, xml, names.length];
    for (const name of names) {
      parts.push(name, fields[name].length);
      for (const value of fields[name]) parts.push(value);
    }
    parts.push("");
    this.#text.add(parts.join(END));
    this.count++;
  }

  toString(): string {
    return this.#text.toString();
  }
}

export function unpackRows(packed: string): SplitRow[] {
  const parts = packed.split(END);
  const rows: SplitRow[] = [];
  for (let at = 0; at < parts.length - 1; ) {
    const fields: Fields = Object.create(null);
    rows.push({
      position: Number(parts[at++]),
      id: parts[at++],
      parent: Number(parts[at++]),
      line: Number(parts[at++]),
      lead: parts[at++],
      xml: parts[at++],
      fields,
    });
    for (let names = Number(parts[at++]); names > 0; names--) {
      const name = parts[at++];
      const count = Number(parts[at++]);
      fields[name] = parts.slice(at, at + count);
      at += count;
    }
  }
  return rows;
}
