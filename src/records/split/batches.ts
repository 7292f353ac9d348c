import { type SplitBatch, type SplitOptions, Splitter } from "./splitter.js";

export async function* splitInBatches(
  blocks: AsyncIterable<Uint8Array>,
  options: SplitOptions,
  signal?: AbortSignal,
): AsyncGenerator<SplitBatch> {
  const batches: SplitBatch[] = [];
  const splitter = new Splitter(options, (batch) => batches.push(batch));
  for await (const block of blocks) {
    signal?.throwIfAborted();
    splitter.read(block);
    yield* batches.splice(0);
  }
  splitter.read(undefined);
  yield* batches;
}
