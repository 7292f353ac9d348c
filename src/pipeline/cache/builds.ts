import type { Outcome } from "../job.js";
import type { RequestData } from "../request.js";

/** How long a request waits for the build of another whose result may turn out to be a different variant. */
const PATIENCE_MS = 1000;

/** A request from outside, with all its sub-requests. */
export interface Party {
  waitingFor: Party | undefined;
}

interface Build {
  readonly party: Party;
  readonly request: RequestData;
  /** A sub-request's build is running for certain; another may still stand in line for a thread. */
  readonly nested: boolean;
  readonly waiters: ((outcome?: Outcome) => void)[];
}

export type Builder = Omit<Build, "waiters">;

/** The builds under way, so that concurrent misses build a result once. */
export class Builds {
  readonly #byKey = new Map<string, Build>();

  /** Announces a build. Call the result once it is stored or has failed. */
  begin(key: string, builder: Builder): (outcome?: Outcome) => void {
    if (this.#byKey.has(key)) return () => {};
    const build: Build = { ...builder, waiters: [] };
    this.#byKey.set(key, build);
    return (outcome) => {
      if (this.#byKey.get(key) === build) this.#byKey.delete(key);
      for (const wake of build.waiters.splice(0)) wake(outcome);
    };
  }

  /**
   * Waits for another's build of this key, unless there is none or the two could end up waiting for each other.
   * It gives that build's outcome only if the requests are alike and the server gave up on it. A sub-request may have
   * been stopped for time that its caller had used up, so its failure is not handed on.
   */
  join(
    key: string,
    { party, request, nested }: Builder,
    sameVariant: boolean,
  ): Promise<Outcome | undefined> | undefined {
    const build = this.#byKey.get(key);
    if (!build || (nested && !build.nested)) return undefined;
    for (let each: Party | undefined = build.party; each; each = each.waitingFor) {
      if (each === party) return undefined;
    }
    const alike = sameVariant || likenessOf(request) === likenessOf(build.request);
    party.waitingFor = build.party;
    let timer: NodeJS.Timeout | undefined;
    return new Promise<Outcome | undefined>((wake) => {
      build.waiters.push(wake);
      if (!alike) timer = setTimeout(() => wake(undefined), PATIENCE_MS);
    }).then((outcome) => {
      clearTimeout(timer);
      party.waitingFor = undefined;
      const timedOut = outcome && "error" in outcome && outcome.error.code === "IMAGO_TIMEOUT";
      return alike && timedOut && !build.nested ? outcome : undefined;
    });
  }
}

/** Requests that agree in this are likely to want the same variant. */
export function likenessOf({ headers, parameters }: RequestData): string {
  return JSON.stringify([headers.cookie, parameters]);
}
