import { performTasks } from "../../../threads/inside.js";
import { type SplitBatch, type SplitOptions, Splitter } from "./splitter.js";

// The entry of the thread that splits one document.

const batches: SplitBatch[] = [];

/** Takes the next blocks of the document, or none at its end. */
export function split(blocks: readonly Uint8Array[], _caller: unknown, splitter: Splitter): SplitBatch[] {
  for (const block of blocks) splitter.read(block);
  if (blocks.length === 0) splitter.read(undefined);
  return batches.splice(0);
}

performTasks((options: SplitOptions) => new Splitter(options, (batch) => batches.push(batch)));
