import { Snapshot } from "../../sources/stamp.js";
import type { Outcome } from "../job.js";
import type { RequestData } from "../request.js";

/** How long a first build may take before another request tries its own. The time doubles for each further one. */
const PATIENCE_MS = 3000;

/** A request from outside, with all its sub-requests. */
export interface Party {
  waitingFor: Party | undefined;
  /** Whether its client has gone. */
  isAbandoned?: () => boolean;
}

export interface Builder {
  readonly party: Party;
  readonly request: RequestData;
  /** A sub-request's build is running for certain; another may still stand in line for a thread. */
  readonly nested: boolean;
}

/** A builder's duty to those who wait. */
export interface Commission {
  /** Call it once the result is stored or has failed. */
  done(outcome?: Outcome): void;
  isAwaited(): boolean;
}

export const UNAWAITED: Commission = { done() {}, isAwaited: () => false };

/** How a wait ends: look again, as the files may have changed meanwhile; build; or fail like the build. */
export type Release = { readonly snapshot: Snapshot } | { readonly scout: Commission } | { readonly failure: Outcome };

interface Waiter {
  readonly party: Party;
  /** Whether it is likely to want the builder's variant. */
  readonly alike: boolean;
  readonly release: (release: Release) => void;
}

/**
 * Until a first result tells which request values matter, all requests wait for it. It may be slow for a value of its
 * own, so now and then one of the others goes ahead as a scout, and the first to finish tells the rest.
 */
class Build implements Commission {
  readonly #waiters = new Set<Waiter>();
  #patience = PATIENCE_MS;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    readonly builder: Builder,
    private readonly onDone: () => void,
  ) {}

  wait(party: Party, alike: boolean): Promise<Release> {
    party.waitingFor = this.builder.party;
    if (!alike) this.#timer ??= setTimeout(() => this.#sendScout(), this.#patience);
    return new Promise((release) => this.#waiters.add({ party, alike, release }));
  }

  isAwaited(): boolean {
    return [...this.#waiters].some(({ party }) => !party.isAbandoned?.());
  }

  done(outcome?: Outcome): void {
    this.onDone();
    clearTimeout(this.#timer);
    // A sub-request may have been stopped for time that its caller had used up, so its failure is not handed on.
    if (outcome && "error" in outcome && outcome.error.code === "IMAGO_TIMEOUT" && !this.builder.nested) {
      this.#release(({ alike }) => alike, { failure: outcome });
    }
    if (this.#waiters.size > 0) this.#release(() => true, { snapshot: new Snapshot() });
  }

  #sendScout(): void {
    const scout = [...this.#waiters].find(({ alike, party }) => !alike && !party.isAbandoned?.());
    this.#timer = undefined;
    if (!scout) return;
    this.#patience *= 2;
    this.#timer = setTimeout(() => this.#sendScout(), this.#patience);
    const done = (): void => this.#release(({ alike }) => !alike, { snapshot: new Snapshot() });
    this.#release((waiter) => waiter === scout, { scout: { done, isAwaited: () => this.isAwaited() } });
  }

  #release(isChosen: (waiter: Waiter) => boolean, release: Release): void {
    for (const waiter of this.#waiters) {
      if (!isChosen(waiter)) continue;
      this.#waiters.delete(waiter);
      waiter.party.waitingFor = undefined;
      waiter.release(release);
    }
  }
}

/** The builds under way, so that concurrent misses build a result once. */
export class Builds {
  readonly #byKey = new Map<string, Build>();

  begin(key: string, builder: Builder): Commission {
    if (this.#byKey.has(key)) return UNAWAITED;
    const build: Build = new Build(builder, () => {
      if (this.#byKey.get(key) === build) this.#byKey.delete(key);
    });
    this.#byKey.set(key, build);
    return build;
  }

  /** Waits for another's build of this key, unless there is none or the two could end up waiting for each other. */
  join(key: string, { party, request, nested }: Builder, sameVariant: boolean): Promise<Release> | undefined {
    const build = this.#byKey.get(key);
    if (!build || (nested && !build.builder.nested)) return undefined;
    for (let each: Party | undefined = build.builder.party; each; each = each.waitingFor) {
      if (each === party) return undefined;
    }
    return build.wait(party, sameVariant || likenessOf(request) === likenessOf(build.builder.request));
  }
}

/** Requests that agree in this are likely to want the same variant. */
export function likenessOf({ headers, parameters }: RequestData): string {
  return JSON.stringify([headers.cookie, parameters]);
}
