import { parentPort, workerData } from "node:worker_threads";
import { type ErrorData, ImagoError } from "../../../base/errors.js";
import { type SplitBatch, type SplitOptions, Splitter } from "./splitter.js";

// The entry of the thread that splits one document. It answers each block, and the null after the last, in turn.

export type Reply = { readonly batches: readonly SplitBatch[] } | { readonly error: ErrorData };

const batches: SplitBatch[] = [];
const splitter = new Splitter(workerData as SplitOptions, (batch) => batches.push(batch));

parentPort?.on("message", function answer(block: Uint8Array | null) {
  try {
    splitter.read(block ?? undefined);
    parentPort?.postMessage({ batches: batches.splice(0) } satisfies Reply);
  } catch (error) {
    parentPort?.postMessage({ error: ImagoError.from(error).toData() } satisfies Reply);
    parentPort?.off("message", answer);
  }
});
