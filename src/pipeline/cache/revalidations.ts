import type { Dependencies } from "../../sources/dependencies.js";
import type { Snapshot } from "../../sources/stamp.js";

/** Whether the supplied sources that a result has read are unchanged. */
export type Revalidate = (dependencies: Dependencies) => Promise<boolean>;

/** Revalidates cached results. Requests that share a snapshot share the answer. */
export class Revalidations {
  readonly #revalidate: Revalidate;
  readonly #answers = new WeakMap<Snapshot, Map<Dependencies, Promise<boolean>>>();

  constructor(revalidate: Revalidate) {
    this.#revalidate = revalidate;
  }

  unchanged(dependencies: Dependencies, snapshot: Snapshot): Promise<boolean> {
    const answers = this.#answers.get(snapshot) ?? new Map<Dependencies, Promise<boolean>>();
    const answer = answers.get(dependencies) ?? this.#revalidate(dependencies);
    this.#answers.set(snapshot, answers.set(dependencies, answer));
    return answer;
  }
}
