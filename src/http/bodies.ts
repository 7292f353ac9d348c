import type { Readable } from "node:stream";
import { type Limits, pastLimit } from "../base/limits.js";
import { bodyTooLarge } from "../site/form/body.js";

interface Arriving {
  size: number;
  refuse(error: Error): void;
}

/** Reads request bodies into memory, and keeps all that are held within one total. */
export class Bodies {
  readonly #limits: Limits;
  /** The oldest first. */
  readonly #arriving = new Set<Arriving>();
  #held = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  read(stream: Readable, announcedSize: number): Promise<Buffer> {
    if (announcedSize > this.#limits["request-body"]) return Promise.reject(bodyTooLarge(this.#limits));
    return new Promise((resolve, reject) => {
      // One buffer, since a list of tiny chunks would weigh far more than its bytes.
      let buffer = Buffer.alloc(0);
      const take = (chunk: Buffer): void => {
        const at = body.size;
        body.size += chunk.length;
        this.#held += chunk.length;
        if (body.size > this.#limits["request-body"]) return body.refuse(bodyTooLarge(this.#limits));
        if (body.size > buffer.length) buffer = grown(buffer, body.size);
        chunk.copy(buffer, at);
        this.#makeRoom();
      };
      const stop = (): void => {
        if (this.#arriving.delete(body)) this.#held -= body.size;
        // The stream flows on, as many clients read no answer until they have sent all.
        stream.off("data", take);
        buffer = Buffer.alloc(0);
      };
      const body: Arriving = {
        size: 0,
        refuse(error) {
          reject(error);
          stop();
        },
      };
      this.#arriving.add(body);
      stream.on("data", take).on("error", (error) => body.refuse(error));
      stream.once("end", () => {
        resolve(buffer.subarray(0, body.size));
        stop();
      });
    });
  }

  /** Counts a body that has arrived, until its request is answered. */
  holdDuring<T>(body: Buffer, answering: Promise<T>): Promise<T> {
    this.#held += body.length;
    return answering.finally(() => (this.#held -= body.length));
  }

  /** The oldest gives way. If the newest did, a few clients that never finish could keep all others out. */
  #makeRoom(): void {
    const total = Math.max(this.#limits["request-bodies"], this.#limits["request-body"]);
    for (const body of this.#arriving) {
      if (this.#held <= total) return;
      if (body.size > 0) body.refuse(pastLimit("request-bodies", this.#limits, "the size of the bodies in hand"));
    }
  }
}

/** The spare half is never written unless it is needed, and so takes no memory. */
function grown(buffer: Buffer, size: number): Buffer<ArrayBuffer> {
  const larger = Buffer.allocUnsafe(2 * size);
  buffer.copy(larger);
  return larger;
}
