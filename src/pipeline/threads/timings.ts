import type { Location } from "../../base/errors.js";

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
  /** Those of its slowest run. */
  steps: string[];
  location: Location;
}

export interface Timed {
  readonly location: Location;
  readonly path: string;
  readonly steps: () => string[];
}

/** How long pipelines take. Of too many, the slowest are kept. */
export class Timings {
  readonly #byPipeline = new Map<string, Timing>();

  get slowestFirst(): Readonly<Timing>[] {
    return [...this.#byPipeline.values()].sort((one, other) => other.slowestMs - one.slowestMs);
  }

  record(pipeline: string, { location, path, steps }: Timed, ms: number, hasFailed: boolean): void {
    let timing = this.#byPipeline.get(pipeline);
    if (!timing || ms > timing.slowestMs) {
      const slowestPath = `/${path.slice(0, LONGEST_PATH)}`;
      timing = { runs: 0, failures: 0, totalMs: 0, ...timing, slowestMs: ms, slowestPath, steps: steps(), location };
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
