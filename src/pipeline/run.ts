import { ImagoError } from "../errors.js";
import { type Dependencies, noDependencies } from "../sources/dependencies.js";
import type { PackedTree } from "../xml/pack.js";
import { Tree } from "../xml/tree.js";
import { toTree, type Xml } from "../xml/xml.js";
import type { Component, Generator, MaybePromise, Reader, Serializer, Transformer } from "./component.js";
import type { Context } from "./context.js";
import type { Job, Outcome, Product } from "./job.js";
import type { Declaration, Step } from "./plan.js";
import { StepContext, type Surroundings } from "./step-context.js";

export interface StageComponents {
  generator: Generator;
  transformer: Transformer;
  serializer: Serializer;
  reader: Reader;
}

export type StageKind = keyof StageComponents;

/** What a thread lends to the jobs that it runs. */
export interface Workshop {
  component<Kind extends StageKind>(kind: Kind, declaration: Declaration): StageComponents[Kind];
  pack(tree: Tree): PackedTree;
}

const ELEMENTS = { generator: "generate", transformer: "transform", serializer: "serialize", reader: "read" };

/** One run of a plan: generate, transform, serialize; or read. */
export class Run {
  readonly #job: Job;
  readonly #workshop: Workshop;
  readonly #surroundings: Surroundings;
  readonly #dependencies: Dependencies = noDependencies();
  readonly #context: Context;
  /** The error of a stage that wrote straight into the serializer, and is not the serializer's. */
  #writerError: unknown;

  constructor(job: Job, workshop: Workshop, surroundings: Surroundings) {
    this.#job = job;
    this.#workshop = workshop;
    this.#surroundings = surroundings;
    this.#context = new StepContext(surroundings, this.#dependencies);
  }

  async outcome(): Promise<Outcome> {
    const read = { dependencies: this.#dependencies, headers: this.#surroundings.headers };
    try {
      return { ...(await this.#produce()), ...read };
    } catch (error) {
      return { error: ImagoError.from(error).toData(), ...read };
    }
  }

  async #produce(): Promise<Product> {
    const { plan, wants } = this.#job;
    const { stages, last } = plan;
    const context = this.#context;
    if (stages.length === 0) {
      return { output: await this.#perform("reader", last, (reader, own) => reader.read(last, context, own)) };
    }
    const [first, ...rest] = stages;
    let base = plan.scope.uri;
    let xml = await this.#stage("generator", first, (generator, own) => generator.generate(first, context, own));
    for (const step of rest) {
      const input = toTree(xml, base);
      base = input.facts.uri ?? base;
      xml = await this.#stage("transformer", step, (each, own) => each.transform(input, step, context, own));
    }
    if (wants === "tree") return { tree: this.#workshop.pack(toTree(xml, base)) };
    return { output: await this.#perform("serializer", last, (each, own) => each.serialize(xml, last, context, own)) };
  }

  /** Performs a generator or transformer. A writer runs later, and its errors must still name this step. */
  async #stage<Kind extends StageKind>(
    kind: Kind,
    step: Step,
    action: (component: StageComponents[Kind], instance: unknown) => MaybePromise<Xml>,
  ): Promise<Xml> {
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
    action: (component: StageComponents[Kind], instance: unknown) => MaybePromise<Result>,
  ): Promise<Result> {
    try {
      const component: Component<unknown> & StageComponents[Kind] = this.#workshop.component(kind, step.declaration);
      if (component.cacheable === false) this.#context.uncacheable(`the ${component.name} ${kind} is not cacheable`);
      return await action(component, await component.create?.(step.declaration.configuration));
    } catch (error) {
      throw error === this.#writerError ? error : failureOf(kind, step, error);
    }
  }
}

function failureOf(kind: StageKind, step: Step, error: unknown): ImagoError {
  const type = `map:${ELEMENTS[kind]} type="${step.declaration.name}"`;
  const label = step.parts ? "map:aggregate" : step.src ? `${type} src="${step.src}"` : type;
  return ImagoError.from(error).within({ label, location: step.location });
}
