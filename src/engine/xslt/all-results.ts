import type { Tree } from "../xml/tree.js";
import { toTree } from "../xml/xml.js";
import type { Sequence } from "../xpath/values/items.js";
import type { Run, Stylesheet } from "./engine.js";
import type { OutputDefinition } from "./output.js";

/** A document, or the items themselves where no tree is built. */
export interface Result {
  readonly content: Tree | Sequence;
  readonly output: OutputDefinition;
}

export interface Results {
  readonly principal: Result;
  /** By URI. */
  readonly others: ReadonlyMap<string, Result>;
}

/** Runs a stylesheet, and keeps all that it makes. */
export function allResults(stylesheet: Stylesheet, source: Tree | undefined, run: Run): Results {
  const others = new Map<string, Result>();
  let output = stylesheet.output ?? {};
  let items: Sequence | undefined;
  const keeping: Run = {
    ...run,
    host: {
      ...run.host,
      resultDocument: (uri, write, own = {}) => others.set(uri, { content: toTree(write, uri), output: own }),
    },
    onPrincipalOutput(own) {
      output = own;
    },
    onRawResult(uri, content, own) {
      if (uri === undefined) [items, output] = [content, own];
      else others.set(uri, { content, output: own });
    },
  };
  const made = toTree((out) => stylesheet.transform(source, out, keeping), run.baseOutputUri);
  return { principal: { content: items ?? made, output }, others };
}

/** Beside other results, an empty principal one does not count (XSLT 3.0, 25.2). */
export function hasPrincipal({ principal: { content }, others }: Results): boolean {
  return others.size === 0 || ("size" in content ? content.size > 1 : content.length > 0);
}
