import type { Configuration } from "../config/configuration.js";
import type { FileBody } from "../sources/source.js";
import type { Tree } from "../engine/xml/tree.js";
import type { Xml } from "../engine/xml/xml.js";
import type { Context } from "./context.js";
import type { Step } from "./plan.js";

export type MaybePromise<T> = T | Promise<T>;

export interface Output {
  readonly body: Uint8Array | FileBody;
  /** The whole header: the step's `mimeType` or the component's own, with the charset of any text. */
  readonly contentType: string;
  /** In place of the body: a URL to send the client to. */
  readonly redirect?: string;
}

export interface Component<Instance> {
  readonly name: string;
  /** The classes of Cocoon that this component stands in for. */
  readonly javaClasses: readonly string[];
  /** False for a component with effects, or whose result may differ although nothing that it read has changed. */
  readonly cacheable?: false;
  /** Makes what is costly and depends on the declaration alone. Instances are pooled, so keep no request state. */
  create?(configuration: Configuration): MaybePromise<Instance>;
}

export interface Generator<Instance = unknown> extends Component<Instance> {
  generate(step: Step, context: Context, instance: Instance): MaybePromise<Xml>;
}

export interface Transformer<Instance = unknown> extends Component<Instance> {
  transform(input: Tree, step: Step, context: Context, instance: Instance): MaybePromise<Xml>;
}

export interface Serializer<Instance = unknown> extends Component<Instance> {
  /** It has parts of its output written by other serializers, and so gets `step.serializers`. */
  readonly nests?: true;
  serialize(input: Xml, step: Step, context: Context, instance: Instance): MaybePromise<Output>;
}

export interface Reader<Instance = unknown> extends Component<Instance> {
  read(step: Step, context: Context, instance: Instance): MaybePromise<Output>;
}

export function defineGenerator<Instance = undefined>(generator: Generator<Instance>): Generator {
  return generator;
}

export function defineTransformer<Instance = undefined>(transformer: Transformer<Instance>): Transformer {
  return transformer;
}

export function defineSerializer<Instance = undefined>(serializer: Serializer<Instance>): Serializer {
  return serializer;
}

export function defineReader<Instance = undefined>(reader: Reader<Instance>): Reader {
  return reader;
}
