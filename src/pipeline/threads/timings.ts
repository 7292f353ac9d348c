import type { Job } from "../job.js";
import type { Plan } from "../plan.js";

const MOST_PIPELINES = 100;
const LONGEST_PATH = 200;

/** The runs of one pipeline in the sitemap. */
export interface Timing {
  runs: number;
  failures: number;
  totalMs: number;
  slowestMs: number;
  /** Without its query, which may hold a visitor's secrets. */
  slowestPath: string;
  slowestPlan: Plan;
}

/** How long pipelines take. Of too many, the slowest are kept. */
export class Timings {
  readonly #byPipeline = new Map<string, Timing>();

  get slowestFirst(): Readonly<Timing>[] {
    return [...this.#byPipeline.values()].sort((one, other) => other.slowestMs - one.slowestMs);
  }

  record(pipeline: string, { plan, request }: Job, ms: number, hasFailed: boolean): void {
    let timing = this.#byPipeline.get(pipeline);
    if (!timing || ms > timing.slowestMs) {
      const slowestPath = `/${request.path.slice(0, LONGEST_PATH)}`;
      timing = { runs: 0, failures: 0, totalMs: 0, ...timing, slowestMs: ms, slowestPath, slowestPlan: plan };
      this.#byPipeline.set(pipeline, timing);
    }
    timing.runs++;
    timing.totalMs += ms;
    if (hasFailed) timing.failures++;
    if (this.#byPipeline.size > MOST_PIPELINES) this.#dropFastest();
  }

  #dropFastest(): void {
    const [fastest] = [...this.#byPipeline].reduce((one, other) =>
      other[1].slowestMs < one[1].slowestMs ? other : one,
    );
    this.#byPipeline.delete(fastest);
  }
}
