import type { MirrorBatch, MirrorRow, Progress } from "./mirror-table.js";
import { type StoredRecord, standAlone } from "./record.js";
import type { Layout, RecordStore, Row, View } from "./store.js";
import { BATCH, readIfPresent } from "./watch-feed.js";

/** What a table that has come so far needs next. Undefined if it is up to date, or the collection has just gone. */
export async function batchAfter(store: RecordStore, name: string, from?: Progress): Promise<MirrorBatch | undefined> {
  const info = await store.info(name);
  if (!info) return from?.generation ? emptying(from) : undefined;
  const isWhole = from?.generation === info.generation && from.copyFrom === undefined;
  if (isWhole && from.sequence === info.sequence) return undefined;
  return readIfPresent(store, name, (view) => {
    const { generation, sequence } = view.info;
    // A table is ahead of a collection that was restored from a backup.
    if (from?.generation !== generation || from.sequence > sequence) {
      return copying(view, { generation, sequence, copy: (from?.copy ?? 0) + 1 }, 1);
    }
    return from.copyFrom === undefined ? catchingUp(view, from) : copying(view, from, from.copyFrom);
  });
}

function emptying({ copy }: Progress): MirrorBatch {
  return { rows: [], progress: { sequence: 0, copy: copy + 1 }, endsCopy: true };
}

/** The sequence stays that of the copy's start, so what changes meanwhile is written afterwards. */
async function copying(view: View, from: Progress, position: number): Promise<MirrorBatch> {
  const rows = await view.slice(position, BATCH);
  const next = position + rows.length;
  const endsCopy = next > view.info.length;
  return { rows: await tableRows(view, rows), progress: { ...from, copyFrom: endsCopy ? undefined : next }, endsCopy };
}

async function catchingUp(view: View, from: Progress): Promise<MirrorBatch> {
  const changes = await view.changesAfter(from.sequence, BATCH);
  const rows = await view.at(changes.map(({ position }) => position));
  const { sequence } = changes.at(-1) ?? view.info;
  return { rows: await tableRows(view, rows), progress: { ...from, sequence }, endsCopy: false };
}

async function tableRows(view: View, rows: readonly Row[]): Promise<MirrorRow[]> {
  return (await standAlone(view, rows)).map((record) => tableRow(record, view.info.layout));
}

function tableRow({ id, fields }: StoredRecord, layout: Layout): MirrorRow {
  // A field that the layout names has its column even if no record has a value for it.
  const names = Object.keys(layout.fields ?? fields);
  const values = new Map(names.map((name) => [name, fields[name]?.length ? fields[name].join("\n") : null]));
  const pathsOfField = layout.fields ? [layout.fields.id] : ["@id", "id"];
  if (layout.id && pathsOfField.includes(layout.id)) values.delete("id");
  return { id, values };
}
