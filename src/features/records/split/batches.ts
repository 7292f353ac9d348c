import { on } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { ImagoError } from "../../../base/errors.js";
import { type Block, inputUri } from "./input.js";
import type { SplitBatch, SplitOptions } from "./splitter.js";
import type { Reply } from "./thread.js";

/** Enough to keep the thread busy while a batch is stored. */
const BLOCKS_AHEAD = 48;
const HEAP_MB = 256;
const YOUNG_HEAP_MB = 24;

export interface ReadBatch extends SplitBatch {
  /** How much of the input it took to get here. */
  readonly bytes: number;
}

/** Splits on a thread of its own, which works ahead while the caller stores, and takes its interned names with it. */
export async function* splitInBatches(
  blocks: AsyncIterable<Block>,
  options: SplitOptions,
  signal?: AbortSignal,
): AsyncGenerator<ReadBatch> {
  const worker = new Worker(new URL("./thread.js", import.meta.url), {
    workerData: options,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB, maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    // The flags of the program that embeds us, such as --input-type, may not suit a thread.
    execArgv: [],
  });
  const feeder = new Feeder(worker, blocks);
  const stop = signal ? AbortSignal.any([signal, feeder.failure]) : feeder.failure;
  try {
    for await (const [reply] of on(worker, "message", { signal: stop }) as AsyncIterable<[Reply]>) {
      if ("error" in reply) throw ImagoError.fromData(reply.error);
      const bytes = feeder.answered();
      for (const batch of reply.batches) {
        // Storing may hold this thread, so first let the feeder, and whatever else waits, have a turn.
        await nextTurn();
        stop.throwIfAborted();
        yield { ...batch, bytes };
        if (batch.tail !== undefined) return;
      }
    }
  } catch (error) {
    stop.throwIfAborted();
    if ((error as NodeJS.ErrnoException).code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
    const message = `a record or entity needs more than ${HEAP_MB} MB. Choose a path of smaller records, or simpler fields.`;
    throw new ImagoError("IMAGO_LIMIT", message, { uri: inputUri(options.file) });
  } finally {
    feeder.stop();
    // What else the thread has to say no longer matters.
    await worker.on("error", () => {}).terminate();
  }
}

/** Sends the blocks to the thread, a few ahead of its answers. */
class Feeder {
  readonly #failed = new AbortController();
  /** The byte count of each block that has no answer yet. */
  readonly #unanswered: number[] = [];
  #wake: (() => void) | undefined;
  #isStopped = false;

  constructor(worker: Worker, blocks: AsyncIterable<Block>) {
    this.#feed(worker, blocks).catch((error: unknown) => this.#failed.abort(error));
  }

  /** Aborted with the error of an input that fails. */
  get failure(): AbortSignal {
    return this.#failed.signal;
  }

  /** Makes room for another block, and tells how much of the input had been read with the one that is answered. */
  answered(): number {
    this.#wake?.();
    return this.#unanswered.shift() ?? 0;
  }

  stop(): void {
    this.#isStopped = true;
    this.#wake?.();
  }

  async #feed(worker: Worker, blocks: AsyncIterable<Block>): Promise<void> {
    let total = 0;
    for await (const { data, bytes } of blocks) {
      if (this.#isStopped) return;
      worker.postMessage(data, [data.buffer]);
      total = bytes;
      if (this.#unanswered.push(bytes) < BLOCKS_AHEAD) continue;
      await new Promise<void>((resolve) => (this.#wake = resolve));
    }
    this.#unanswered.push(total);
    worker.postMessage(null);
  }
}
