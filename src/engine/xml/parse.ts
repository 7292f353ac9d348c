import { checkDocumentSize, currentLimits } from "../../base/limits.js";
import { TreeBuilder } from "./builder.js";
import { decodeXml } from "./decode.js";
import { Entities } from "./dtd/entities.js";
import type { EntityLoader } from "./dtd/external.js";
import { inputOf } from "./input.js";
import { Parse, Scanner } from "./parser/scanner.js";
import type { Tree } from "./tree.js";

export type { EntityLoader, ExternalId } from "./dtd/external.js";

export interface ParseOptions {
  readonly uri?: string;
  /** Keeps the line and column of each node. */
  readonly positions?: boolean;
  /** Without a loader nothing outside the input is read. */
  readonly loadEntity?: EntityLoader;
}

export function parseXml(source: Uint8Array | string, options: ParseOptions = {}): Tree {
  return parseInput(source, options, false);
}

/** Parses what may stand inside an element: text and any number of elements, with no prolog. */
export function parseFragment(source: string, options: ParseOptions = {}): Tree {
  return parseInput(source, options, true);
}

function parseInput(source: Uint8Array | string, options: ParseOptions, isFragment: boolean): Tree {
  const uri = options.uri ?? "";
  checkDocumentSize(source.length, currentLimits(), uri);
  const input = inputOf(typeof source === "string" ? source : decodeXml(source, uri), uri);
  const builder = TreeBuilder.forInput(options.uri);
  const entities = new Entities(options.loadEntity);
  if (options.positions) builder.facts.positions = [1, 1];
  entities.expansion.allowFor(input);
  new Scanner(input, new Parse(builder, entities), isFragment).scan();
  if (entities.unparsed.size > 0) builder.facts.unparsedEntities = entities.unparsed;
  return builder.finish();
}
