import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import { adoptLimits } from "../../base/limits.js";
import type { Log, LogLevel } from "../../base/log.js";
import type { SiteSettings } from "../../config/settings.js";
import { openBudget } from "../../engine/xml/budget.js";
import { nameCount } from "../../engine/xml/names.js";
import { type PackedTree, packTree, unpackTree } from "../../engine/xml/pack.js";
import type { Tree } from "../../engine/xml/tree.js";
import type { Scheme } from "../../sources/scheme.js";
import { SiteFiles } from "../../sources/sources.js";
import { performTasks, wearOut } from "../../threads/inside.js";
import type { Checkpoint } from "../job.js";
import type { Declaration, Plan } from "../plan.js";
import { ComponentPool, type Lease } from "../pools.js";
import type { PooledKind, Workshop } from "../run.js";

const UNPACKED_BYTES = 64 << 20;
const MOST_NAMES = 500_000;
const MOST_POOLS = 2000;

export interface ThreadSetup {
  readonly settings: SiteSettings;
  readonly sitePipes: readonly Declaration[];
  readonly logLevel: LogLevel;
}

/** Makes this thread a render thread. */
export function runThread(component: Workshop["component"], schemes: readonly Scheme[]): void {
  performTasks(
    (setup: ThreadSetup, log) => new ThreadInside(setup, log, component, new SiteFiles(setup.settings, schemes)),
  );
}

/** What a render thread keeps between its tasks. */
export class ThreadInside implements Workshop {
  readonly component: Workshop["component"];
  readonly sitePipes: readonly Declaration[];
  readonly files: SiteFiles;
  readonly log: Log;
  /** What has been shipped, by its slot. */
  readonly plans: Plan[] = [];
  readonly checkpoints: Checkpoint[] = [];
  readonly #pools = new Map<string, ComponentPool>();
  readonly #unpacked = new LRUCache<string, Tree>({
    maxSize: UNPACKED_BYTES,
    sizeCalculation: (tree) => tree.byteLength + 1024,
  });
  #tasksRunning = 0;

  constructor({ settings, sitePipes }: ThreadSetup, log: Log, component: Workshop["component"], files: SiteFiles) {
    this.component = component;
    this.sitePipes = sitePipes;
    this.files = files;
    this.log = log;
    adoptLimits(settings.limits);
  }

  /** A task shares its memory budget with those of the pipelines that it calls. */
  beginTask(): void {
    if (this.#tasksRunning++ === 0) openBudget(this.files.settings.limits.memory);
  }

  endTask(): void {
    this.#tasksRunning--;
    if (nameCount() > MOST_NAMES || this.#pools.size > MOST_POOLS) wearOut();
  }

  acquire(kind: PooledKind, declaration: Declaration): Lease {
    return this.poolOf(kind, declaration).acquire();
  }

  poolOf(kind: PooledKind, declaration: Declaration): ComponentPool {
    let pool = this.#pools.get(kind + declaration.key);
    if (!pool) {
      const component = kind === "pipe" ? undefined : this.component(kind, declaration);
      const create = component?.create && (async () => component.create?.(declaration.configuration));
      pool = new ComponentPool(kind, declaration, create, this.log);
      this.#pools.set(kind + declaration.key, pool);
    }
    return pool;
  }

  pack(tree: Tree): PackedTree {
    const packed = packTree(tree, randomUUID());
    this.#unpacked.set(packed.id, tree);
    return packed;
  }

  /** `fetch` is for a tree that was sent without its bytes. */
  unpack(packed: PackedTree, fetch: (id: string) => PackedTree): Tree {
    const { id, buffer } = packed;
    const tree = this.#unpacked.get(id) ?? unpackTree(buffer.length > 0 ? packed : fetch(id));
    this.#unpacked.set(id, tree);
    return tree;
  }
}
