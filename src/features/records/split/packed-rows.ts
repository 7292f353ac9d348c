import type { Fields, IndexedRow } from "../store.js";

// Rows cross threads as one string: cloning them as objects would cost nearly as much as parsing.

/** No XML text can contain it. */
const END = "\0";
const FIRST_CAPACITY = 64 * 1024;
/** In UTF-8, for one code unit. */
const LONGEST_CHARACTER = 3;

export interface SplitRow extends IndexedRow {
  readonly line: number;
}

export class RowPacker {
  /** Outside the heap, so the collector does not copy the rows again and again while a batch fills. */
  #bytes = Buffer.allocUnsafe(FIRST_CAPACITY);
  /** In bytes. */
  length = 0;
  count = 0;

  add({ position, id, parent, line, lead, xml, fields }: SplitRow): void {
    const names = Object.keys(fields);
    let text = `${position}${END}${id}${END}${parent}${END}${line}${END}${lead}${END}${xml}${END}${names.length}${END}`;
    for (const name of names) {
      const values = fields[name];
      text += `${name}${END}${values.length}${END}`;
      if (values.length > 0) text += (values.length === 1 ? values[0] : values.join(END)) + END;
    }
    const needed = this.length + LONGEST_CHARACTER * text.length;
    if (needed > this.#bytes.length) {
      const grown = Buffer.allocUnsafe(Math.max(needed, 2 * this.#bytes.length));
      this.#bytes.copy(grown, 0, 0, this.length);
      this.#bytes = grown;
    }
    this.length += this.#bytes.write(text, this.length);
    this.count++;
  }

  /** The rows since this was last called. */
  take(): string {
    const packed = this.#bytes.toString("utf8", 0, this.length);
    this.length = 0;
    this.count = 0;
    return packed;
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
