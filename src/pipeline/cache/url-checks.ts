import type { Dependencies } from "../../sources/dependencies.js";
import { type UrlCall, urlsUnchanged } from "../../sources/remote/revalidation.js";
import type { Snapshot } from "../../sources/stamp.js";

/** Revalidates the URLs that cached results have read. Requests that share a snapshot share the answer. */
export class UrlChecks {
  readonly #call: UrlCall;
  readonly #answers = new WeakMap<Snapshot, Map<Dependencies["urls"], Promise<boolean>>>();

  constructor(call: UrlCall) {
    this.#call = call;
  }

  unchanged({ urls }: Dependencies, snapshot: Snapshot): Promise<boolean> {
    const answers = this.#answers.get(snapshot) ?? new Map<Dependencies["urls"], Promise<boolean>>();
    const answer = answers.get(urls) ?? urlsUnchanged(urls, this.#call);
    this.#answers.set(snapshot, answers.set(urls, answer));
    return answer;
  }
}
