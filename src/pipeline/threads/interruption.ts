import { setTimeout } from "node:timers/promises";

// Terminating a thread inside a native module can abort the whole process, so the two sides agree on the moment.

const FREE = 0;
const IN_NATIVE_CODE = 1;
const DOOMED = 2;

let ownLatch: Int32Array = new Int32Array(new SharedArrayBuffer(4));

/** On a render thread: the latch that the main thread looks at. */
export function useLatch(latch: Int32Array): void {
  ownLatch = latch;
}

/** Runs native code that is certain to end soon. The thread is not terminated meanwhile. */
export function uninterrupted<Result>(work: () => Result): Result {
  // A doomed thread waits here for its end.
  while (Atomics.compareExchange(ownLatch, 0, FREE, IN_NATIVE_CODE) === DOOMED) Atomics.wait(ownLatch, 0, DOOMED);
  try {
    return work();
  } finally {
    Atomics.store(ownLatch, 0, FREE);
  }
}

/** On the main thread: resolves once the thread may be terminated, or `hasEnded`. */
export async function doom(latch: Int32Array, hasEnded: () => boolean): Promise<void> {
  while (Atomics.compareExchange(latch, 0, FREE, DOOMED) === IN_NATIVE_CODE && !hasEnded()) await setTimeout(1);
}
