import { createHash } from "node:crypto";
import { ImagoError } from "../base/errors.js";
import { checkOutputSize } from "../base/limits.js";
import { addDependencies, type Dependencies, noDependencies } from "../sources/dependencies.js";
import type { PackedTree } from "../engine/xml/pack.js";
import { Tree } from "../engine/xml/tree.js";
import { toTree, type Xml } from "../engine/xml/xml.js";
import type { Generator, MaybePromise, Output, Reader, Serializer, Transformer } from "./component.js";
import { hasEffects, noEffects } from "./effects.js";
import type { Bytes, Checkpoint, Job, Outcome, Product, StepReport, Trace } from "./job.js";
import type { Declaration, Step } from "./plan.js";
import type { Lease } from "./pools.js";
import { markPosted, notePosted } from "./posted.js";
import { forbidsSharing } from "./response-headers.js";
import { StepContext, type Surroundings } from "./step-context.js";

export interface StageComponents {
  generator: Generator;
  transformer: Transformer;
  serializer: Serializer;
  reader: Reader;
}

export type StageKind = keyof StageComponents;
export type PooledKind = StageKind | "pipe";

/** What a thread lends to the jobs that it runs. */
export interface Workshop {
  component<Kind extends StageKind>(kind: Kind, declaration: Declaration): StageComponents[Kind];
  acquire(kind: PooledKind, declaration: Declaration): Lease;
  /** The pipelines that cocoon.xconf declares. Every run takes part in them. */
  readonly sitePipes: readonly Declaration[];
  pack(tree: Tree): PackedTree;
}

/** A run's dealings with the cache. */
export interface Checkpoints {
  report(checkpoint: Checkpoint): void;
  unpack(tree: PackedTree): Tree;
}

type Action<Kind extends StageKind, Result> = (
  component: StageComponents[Kind],
  instance: unknown,
) => MaybePromise<Result>;

const ELEMENTS = { generator: "generate", transformer: "transform", serializer: "serialize", reader: "read" };

/** One run of a plan: generate, transform, serialize; or read. */
export class Run {
  readonly #job: Job;
  readonly #workshop: Workshop;
  readonly #checkpoints: Checkpoints;
  readonly #headers: Record<string, string>;
  readonly #dependencies: Dependencies = noDependencies();
  readonly #effects = noEffects();
  readonly #context: StepContext;
  /** Only for a request that is watched. */
  readonly #reports: (StepReport | undefined)[] | undefined;
  /** Held to the end, as a stage's writer may still be running in the serializer. */
  readonly #leases: Lease[] = [];
  /** The last tree that may be cached, until it is reported. */
  #cacheable: (Trace & { readonly stages: number; readonly tree: Tree }) | undefined;
  /** The error of a stage that wrote straight into the serializer, and is not the serializer's. */
  #writerError: unknown;

  constructor(job: Job, workshop: Workshop, surroundings: Surroundings, checkpoints: Checkpoints) {
    this.#job = job;
    this.#workshop = workshop;
    this.#checkpoints = checkpoints;
    this.#reports = job.request.watched ? [] : undefined;
    this.#headers = surroundings.headers;
    this.#context = new StepContext({ ...surroundings, effects: this.#effects }, this.#dependencies, job.plan.stages);
  }

  async outcome(): Promise<Outcome> {
    const trace = { dependencies: this.#dependencies, headers: this.#headers, reports: this.#reports };
    try {
      const product = await this.#produce();
      if (this.#job.checkpoint === "always" || this.#dependencies.uncacheable !== undefined) this.#reportCheckpoint();
      return { ...product, ...trace, effects: hasEffects(this.#effects) ? this.#effects : undefined };
    } catch (error) {
      return { error: ImagoError.from(error).toData(), ...trace };
    } finally {
      for (const lease of this.#leases) lease.release();
    }
  }

  async #produce(): Promise<Product> {
    const { plan, wants } = this.#job;
    const { last } = plan;
    const context = this.#context;
    for (const pipe of [plan.pipeline.declaration, ...this.#workshop.sitePipes]) this.#lease("pipe", pipe);
    const xml = plan.stages.length === 0 ? undefined : await this.#runStages();
    if (xml instanceof Tree && wants === "tree") return { tree: this.#workshop.pack(xml) };
    const endReport = this.#startReport(plan.stages.length);
    const output = xml
      ? await this.#perform("serializer", last, async (each, own) =>
          withinLimit(await each.serialize(xml, last, context, own)),
        )
      : await this.#perform("reader", last, (reader, own) => reader.read(last, context, own));
    this.#notePrivacy();
    endReport?.();
    return this.#bytesOf(output);
  }

  #startReport(place: number): (() => void) | undefined {
    const reports = this.#reports;
    if (!reports) return undefined;
    const started = performance.now();
    const wasCacheable = this.#dependencies.uncacheable === undefined;
    this.#context.noted = undefined;
    return () => {
      const uncacheable = wasCacheable ? this.#dependencies.uncacheable : undefined;
      reports[place] = { ms: performance.now() - started, note: this.#context.noted, uncacheable };
    };
  }

  async #runStages(): Promise<Xml> {
    const { stages, scope } = this.#job.plan;
    const context = this.#context;
    let tree = this.#resume();
    for (let done = this.#job.resume?.stages ?? 0; done < stages.length; ) {
      const endReport = this.#startReport(done);
      const step = stages[done++];
      const input = tree;
      const xml = input
        ? await this.#stage("transformer", step, (each, own) => each.transform(input, step, context, own))
        : await this.#stage("generator", step, (generator, own) => generator.generate(step, context, own));
      notePosted(xml, this.#dependencies);
      if (done === stages.length && !this.#needsLastTree()) return xml;
      tree = markPosted(toTree(xml, input?.facts.uri ?? scope.uri), this.#dependencies);
      this.#notePrivacy();
      endReport?.();
      this.#noteTree(done, tree);
    }
    return tree as Tree;
  }

  #resume(): Tree | undefined {
    const { resume } = this.#job;
    if (!resume) return undefined;
    addDependencies(this.#dependencies, resume.dependencies);
    Object.assign(this.#headers, resume.headers);
    return this.#checkpoints.unpack(resume.tree);
  }

  /** Otherwise the last stage may write straight into the serializer. */
  #needsLastTree(): boolean {
    const { wants, checkpoint, plan } = this.#job;
    if (wants === "tree" || this.#reports || this.#dependencies.postedNamespaces) return true;
    if (checkpoint === "never" || this.#dependencies.uncacheable !== undefined) return false;
    try {
      return (
        checkpoint === "always" || this.#workshop.component("serializer", plan.last.declaration).cacheable === false
      );
    } catch (error) {
      throw failureOf("serializer", plan.last, error);
    }
  }

  #notePrivacy(): void {
    if (hasEffects(this.#effects)) this.#context.holdsPrivate("it sets a cookie");
    if (forbidsSharing(this.#headers)) this.#context.holdsPrivate("its Cache-Control forbids sharing it");
  }

  #noteTree(stages: number, tree: Tree): void {
    if (this.#job.checkpoint === "never") return;
    if (this.#dependencies.uncacheable !== undefined) return this.#reportCheckpoint();
    const dependencies = noDependencies();
    addDependencies(dependencies, this.#dependencies);
    this.#cacheable = { stages, tree, dependencies, headers: { ...this.#headers } };
  }

  #reportCheckpoint(): void {
    if (this.#cacheable)
      this.#checkpoints.report({ ...this.#cacheable, tree: this.#workshop.pack(this.#cacheable.tree) });
    this.#cacheable = undefined;
  }

  /** Performs a generator or transformer. A writer runs later, and its errors must still name this step. */
  async #stage<Kind extends StageKind>(kind: Kind, step: Step, action: Action<Kind, Xml>): Promise<Xml> {
    const xml = await this.#perform(kind, step, action);
    if (xml instanceof Tree) return xml;
    return (out) => {
      try {
        xml(out);
      } catch (error) {
        this.#writerError = failureOf(kind, step, error);
        throw this.#writerError;
      }
    };
  }

  async #perform<Kind extends StageKind, Result>(
    kind: Kind,
    step: Step,
    action: Action<Kind, Result>,
  ): Promise<Result> {
    try {
      const component = this.#workshop.component(kind, step.declaration);
      if (component.cacheable === false) {
        this.#context.uncacheable(`the ${component.name} ${kind} is not cacheable`);
        // Now, so that requests which wait for the leading stages need not wait for this one too.
        this.#reportCheckpoint();
      }
      const { instance } = this.#lease(kind, step.declaration);
      return await action(component, instance && (await instance));
    } catch (error) {
      throw error === this.#writerError ? error : failureOf(kind, step, error);
    }
  }

  #lease(kind: PooledKind, declaration: Declaration): Lease {
    const lease = this.#workshop.acquire(kind, declaration);
    this.#leases.push(lease);
    return lease;
  }

  #bytesOf(output: Output): Bytes {
    const { body, contentType } = output;
    const held = body instanceof Uint8Array;
    // A file that is streamed is known by its stamp, which is among the dependencies.
    const content = held ? body : JSON.stringify([...this.#dependencies.files]);
    const digest = createHash("sha1").update(contentType).update(content).digest("base64url");
    // Sending a view to another thread would copy, and the cache would then hold, its whole buffer.
    const tight = held && body.length !== body.buffer.byteLength ? new Uint8Array(body) : body;
    return { output: { ...output, body: tight }, digest };
  }
}

/** For a serializer that makes its bytes in one piece, or has a library make them. */
function withinLimit(output: Output): Output {
  if (output.body instanceof Uint8Array) checkOutputSize(output.body.length);
  return output;
}

function failureOf(kind: StageKind, step: Step, error: unknown): ImagoError {
  const type = `map:${ELEMENTS[kind]} type="${step.declaration.name}"`;
  const label = step.parts ? "map:aggregate" : step.src ? `${type} src="${step.src}"` : type;
  return ImagoError.from(error).within({ label, location: step.location });
}
