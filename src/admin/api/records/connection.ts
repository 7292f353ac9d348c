import type { MessagePort, Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import { ImagoError } from "../../../base/errors.js";

/** Lets each of two threads call the other's functions. A call has no deadline, and an error keeps its code and place. */
export function connect<Theirs extends object, Ours extends object>(
  port: MessagePort | Worker,
  ours: Ours,
): BirpcReturn<Theirs, Ours> {
  return createBirpc<Theirs, Ours>(ours, {
    post: (message) => port.postMessage(message),
    on: (receive) => port.on("message", receive),
    serialize: (message) => (message.e ? { ...message, e: ImagoError.from(message.e).toData() } : message),
    deserialize: (message) => (message.e ? { ...message, e: ImagoError.fromData(message.e) } : message),
    timeout: -1,
  });
}
