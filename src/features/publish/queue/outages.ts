import { ImagoError } from "../../../base/errors.js";
import type { Log } from "../../../base/log.js";

/** A Redis that is full or read-only fails some calls and answers others, and that is one outage. */
const CALM_MS = 1000;

/** Whether a call to the queue or the outputs may succeed if it is made again later. */
export function isOutage(error: unknown): error is ImagoError {
  return error instanceof ImagoError && error.status === 503;
}

/** Logs when the queue goes and when it is back, however many calls fail between. */
export class Outages {
  readonly #log: Log;
  readonly #onContact: (() => void) | undefined;
  #state: "untried" | "up" | "down" = "untried";
  #failedAt = Number.NEGATIVE_INFINITY;

  /** `onContact` is called when the queue first answers, and whenever it is back. */
  constructor(log: Log, onContact?: () => void) {
    this.#log = log;
    this.#onContact = onContact;
  }

  /** Gives what the call gives. */
  async watch<T>(call: Promise<T>): Promise<T> {
    try {
      const result = await call;
      this.#answered();
      return result;
    } catch (error) {
      if (isOutage(error)) this.#failed(error);
      throw error;
    }
  }

  #answered(): void {
    if (this.#state === "up" || performance.now() - this.#failedAt < CALM_MS) return;
    if (this.#state === "down") this.#log.info("publications go on: the queue is back");
    this.#state = "up";
    this.#onContact?.();
  }

  #failed({ code, message }: ImagoError): void {
    if (this.#state !== "down") this.#log.error(`publications are held up: ${code} ${message}`);
    this.#state = "down";
    this.#failedAt = performance.now();
  }
}
