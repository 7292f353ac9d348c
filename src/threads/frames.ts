import { deserialize, serialize } from "node:v8";

// Messages on a byte stream: each is its length, and then a structured clone.

export const HEAD_BYTES = 6;

export function frameOf(message: unknown): [head: Buffer, content: Buffer] {
  const content = serialize(message);
  const head = Buffer.allocUnsafe(HEAD_BYTES);
  head.writeUIntLE(content.length, 0, HEAD_BYTES);
  return [head, content];
}

export function lengthIn(head: Buffer): number {
  return head.readUIntLE(0, HEAD_BYTES);
}

/** Gives a listener for a stream's chunks. Each message gets a buffer of its own, as its arrays are views of that. */
export function frameReader<Message>(receive: (message: Message) => void): (chunk: Buffer) => void {
  const head = Buffer.alloc(HEAD_BYTES);
  let target = head;
  let filled = 0;
  return (chunk) => {
    for (let at = 0; at < chunk.length; ) {
      const copied = chunk.copy(target, filled, at);
      at += copied;
      filled += copied;
      if (filled < target.length) return;
      const complete = target;
      filled = 0;
      target = complete === head ? Buffer.allocUnsafeSlow(lengthIn(head)) : head;
      if (complete !== head) receive(deserialize(complete));
    }
  };
}
