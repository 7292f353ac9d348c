import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { ImagoError, type Location } from "../base/errors.js";

export interface StepOptions {
  /** The name of a stock component, or the path of a module such as "./components/clock.js". */
  readonly type?: string;
  readonly parameters?: Readonly<Record<string, string | number | boolean>>;
}

interface EndOptions extends StepOptions {
  readonly mimeType?: string;
  readonly statusCode?: number;
}

interface Wrapper {
  readonly element?: string;
  readonly ns?: string;
  readonly prefix?: string;
}

interface Part extends Wrapper {
  readonly src: string;
  readonly stripRoot?: boolean;
}

declare const FINISHED: unique symbol;

/** A pipeline that has its end. The `pipelines` option takes these. */
export interface Pipeline {
  readonly [FINISHED]: true;
}

/** A pipeline that has matched, and has no generator yet. */
export interface Matched {
  match(pattern: string, options?: StepOptions): Matched;
  /** What follows runs only if the action succeeds. */
  act(type: string, options?: Omit<StepOptions, "type"> & { readonly src?: string }): Matched;
  generate(src: string, options?: StepOptions): Generated;
  generate(options: StepOptions): Generated;
  aggregate(element: string, parts: readonly (string | Part)[], options?: Omit<Wrapper, "element">): Generated;
  read(src: string, options?: EndOptions): Pipeline;
  read(options: EndOptions): Pipeline;
  redirect(uri: string, options?: { readonly permanent?: boolean }): Pipeline;
  mount(src: string, options?: { readonly uriPrefix?: string; readonly passThrough?: boolean }): Pipeline;
}

/** A pipeline that has its generator. */
export interface Generated {
  transform(src: string, options?: StepOptions): Generated;
  transform(options: StepOptions): Generated;
  serialize(type?: string, options?: Omit<EndOptions, "type">): Pipeline;
}

/** An element of a sitemap, as plain data. */
export interface Written {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  readonly children: readonly Written[];
  readonly location: Location;
}

const ENDS = ["serialize", "read", "redirect-to", "mount"];

/** Immutable, so that several pipelines can go on from one start. The interfaces above hold its calls in order. */
class Chain implements Matched, Generated, Pipeline {
  declare readonly [FINISHED]: true;
  readonly elements: readonly Written[];

  constructor(elements: readonly Written[]) {
    this.elements = elements;
  }

  match(pattern: string, options?: object): Chain {
    return this.#with("match", { pattern, ...options });
  }

  act(type: string, options?: object): Chain {
    return this.#with("act", { type, ...options });
  }

  generate(first: string | object, options?: object): Chain {
    return this.#with("generate", withSrc(first, options));
  }

  aggregate(element: string, parts: readonly (string | Part)[], options?: object): Chain {
    const children = parts.map((part) => written("part", withSrc(part)));
    return this.#with("aggregate", { element, ...options }, children);
  }

  transform(first: string | object, options?: object): Chain {
    return this.#with("transform", withSrc(first, options));
  }

  serialize(type?: string, options?: object): Chain {
    return this.#with("serialize", { type, ...options });
  }

  read(first: string | object, options?: object): Chain {
    return this.#with("read", withSrc(first, options));
  }

  redirect(uri: string, options?: object): Chain {
    return this.#with("redirect-to", { uri, ...options });
  }

  mount(src: string, options?: object): Chain {
    return this.#with("mount", { src, ...options });
  }

  #with(name: string, options: object, children?: Written[]): Chain {
    return new Chain([...this.elements, written(name, options, children)]);
  }
}

/** Starts a pipeline, as map:match does. With `internalOnly`, only a `cocoon:` source reaches it. */
export function match(pattern: string, options: StepOptions & { readonly internalOnly?: boolean } = {}): Matched {
  const { internalOnly, ...others } = options;
  return new Chain([written("pipeline", { internalOnly })]).match(pattern, others);
}

/** The map:pipeline that a chain stands for. */
export function elementOf(pipeline: Pipeline): Written {
  const last = pipeline instanceof Chain ? pipeline.elements.at(-1) : undefined;
  if (pipeline instanceof Chain && last && ENDS.includes(last.name)) return nested(pipeline.elements)[0];
  const message = "a pipeline must start with match(), and end with serialize(), read(), redirect() or mount().";
  throw new ImagoError("IMAGO_SITEMAP", message, last?.location);
}

/** A pipeline, a match and an action hold all that follows them. */
function nested([first, ...rest]: readonly Written[]): Written[] {
  if (!first) return [];
  if (!["pipeline", "match", "act"].includes(first.name)) return [first, ...nested(rest)];
  return [{ ...first, children: [...first.children, ...nested(rest)] }];
}

function withSrc(first: string | object, options?: object): object {
  return typeof first === "string" ? { src: first, ...options } : first;
}

/** Each option but `parameters` is the attribute of its name: `mimeType` is mime-type. */
function written(name: string, options: object, children: Written[] = []): Written {
  const { parameters = {}, ...others }: StepOptions = options;
  const attributes = Object.entries(others)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`), String(value)]);
  const given = Object.entries(parameters).map(([key, value]) => written("parameter", { name: key, value }));
  return { name, attributes: Object.fromEntries(attributes), children: [...given, ...children], location: caller() };
}

/** The first place on the stack that is outside the file which this code runs from. */
function caller(): Location {
  let own: string | undefined;
  for (const frame of new Error().stack?.split("\n") ?? []) {
    const [, file, line, column] = /^ +at (?:.*? \()?(.+):(\d+):(\d+)\)?$/.exec(frame) ?? [];
    const uri = file && isAbsolute(file) ? pathToFileURL(file).href : file;
    own ??= uri;
    if (uri && uri !== own) return { uri, line: Number(line), column: Number(column) };
  }
  return { uri: "pipelines" };
}
