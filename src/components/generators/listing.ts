import { flag } from "../../config/configuration.js";
import { ImagoError, isNotFound } from "../../base/errors.js";
import type { Context } from "../../pipeline/context.js";
import type { Step } from "../../pipeline/plan.js";
import type { FileFacts, Source } from "../../sources/source.js";
import { compileJakartaRegexp } from "../../engine/text/jakarta-regexp.js";
import { DateFormatError, formatJavaDate } from "../../engine/text/java-date-format.js";
import type { Receiver } from "../../engine/xml/receiver.js";
import type { XmlWriter } from "../../engine/xml/xml.js";
import { badParameter, numberParameter } from "../step-parameters.js";
import { type Attributes, vocabulary, type WriteElement } from "./vocabulary.js";

export interface Entry {
  readonly source: Source;
  readonly facts: FileFacts;
}

/** What a kind of listing adds to the element of a file. */
export interface Details {
  readonly attributes?: Attributes;
  readonly writeContent?: (element: WriteElement, out: Receiver) => void;
}

type Order = (a: FileFacts, b: FileFacts) => number;

const byName: Order = (a, b) => Number(a.name > b.name) - Number(a.name < b.name);
const ORDERS = new Map<string, Order>([
  ["size", (a, b) => a.size - b.size],
  ["lastmodified", (a, b) => a.modified - b.modified],
  ["directory", (a, b) => Number(b.isFolder) - Number(a.isFolder) || byName(a, b)],
]);

/** Java's short date and time in English. */
const DEFAULT_DATE_FORMAT = "M/d/yy h:mm a";

/** Lists the folder at `src`, for the directory generator and its relatives. */
export function listFolder(step: Step, context: Context, detailsOf?: (file: Entry) => Details | undefined): XmlWriter {
  const { sort = "name", include, exclude, root } = step.parameters;
  const reverse = flag(step.parameters.reverse);
  const order = ORDERS.get(sort) ?? byName;
  const isIncluded = include ? compileJakartaRegexp(include) : undefined;
  const isExcluded = exclude ? compileJakartaRegexp(exclude) : undefined;
  const depth = numberParameter(step, "depth") ?? 1;

  function childrenOf(folder: Entry): Entry[] {
    return folder.source
      .list()
      .map(entryOf)
      .filter(({ facts: { name } }) => (!isIncluded || isIncluded(name)) && !isExcluded?.(name))
      .sort((a, b) => (reverse ? order(b.facts, a.facts) : order(a.facts, b.facts)));
  }

  /** `above` holds the real paths of the folders on the way down: a link back to one of them is not entered. */
  function visit(entry: Entry, above: readonly string[], more?: Attributes): Listed {
    const { path, isFolder } = entry.facts;
    if (!isFolder) return listed(step, entry, [], detailsOf?.(entry));
    const children = above.length < depth && !above.includes(path) ? childrenOf(entry) : [];
    const inner = children.map((child) => visit(child, [...above, path]));
    return listed(step, entry, inner, { attributes: more });
  }

  const requested = entryOf(context.open(step.src));
  if (!requested.facts.isFolder) throw notAFolder(requested.source);
  let top = visit(requested, [], { sort, reverse, requested: true });
  for (const ancestor of root ? ancestorsUpTo(root, requested, context) : []) top = listed(step, ancestor, [top]);
  return (out) => top(vocabulary(out, "http://apache.org/cocoon/directory/2.0", "dir"), out);
}

/** Writes the element of one file or folder. All that it needs has been read. */
type Listed = (element: WriteElement, out: Receiver) => void;

function listed(step: Step, { facts }: Entry, children: readonly Listed[], details?: Details): Listed {
  const lastModified = Math.floor(facts.modified);
  const date = formatDate(lastModified, step);
  const attributes = { name: facts.name, lastModified, date, size: facts.size, ...details?.attributes };
  return (element, out) =>
    element(facts.isFolder ? "directory" : "file", attributes, () => {
      details?.writeContent?.(element, out);
      for (const child of children) child(element, out);
    });
}

function formatDate(time: number, step: Step): string {
  try {
    return formatJavaDate(time, step.parameters.dateFormat ?? DEFAULT_DATE_FORMAT);
  } catch (error) {
    throw error instanceof DateFormatError ? badParameter(step, "dateFormat", `is not valid: ${error.message}`) : error;
  }
}

function entryOf(source: Source): Entry {
  const facts = source.file();
  if (!facts) throw notAFolder(source);
  return { source, facts };
}

function notAFolder(source: Source): ImagoError {
  return new ImagoError("IMAGO_NOT_FOUND", `${source.uri} is not a folder, so it cannot be listed.`);
}

/** Innermost first, up to the one whose name matches. None if no folder that the site may read matches. */
function ancestorsUpTo(pattern: string, folder: Entry, context: Context): Entry[] {
  const isRoot = compileJakartaRegexp(pattern);
  const ancestors: Entry[] = [];
  for (let at = folder; !isRoot(at.facts.name); ancestors.push(at)) {
    if (at.facts.name === "") return [];
    try {
      at = entryOf(context.open("..", at.source.uri.replace(/\/?$/, "/")));
    } catch (error) {
      if (isNotFound(error)) return [];
      throw error;
    }
  }
  return ancestors;
}
