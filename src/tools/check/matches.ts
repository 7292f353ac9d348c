import type { Variables } from "../../pipeline/routing-component.js";
import type { MatchNode } from "../../sitemap/model.js";
import { rootElement } from "../../engine/xml/node.js";
import { blanksIn, fit, fromWildcards, withWildcards } from "./blanks.js";
import { builtIn } from "./built-in.js";
import { contextAt, type Place, report, textAt, unknownVariables } from "./place.js";

/** A match that ends every request whose path fits its pattern. */
export interface Taken {
  /** With blanks. */
  readonly pattern: string;
  readonly line: number | undefined;
  readonly internalOnly: boolean;
}

/** One way in which a match can succeed. */
export interface Entry {
  readonly variables: Variables;
  readonly requests: string | undefined;
}

/** The pattern with blanks, of a match that tests the path against wildcards and depends on nothing else. */
export function pathPatternOf(place: Place, { declaration, pattern }: MatchNode): string | undefined {
  const testsPath = builtIn(contextAt(place).components, "matcher", declaration)?.name === "wildcard";
  return testsPath && pattern.constant !== undefined ? fromWildcards(pattern.constant) : undefined;
}

/** Reports a match that no request can reach. */
export function isHidden(place: Place, node: MatchNode, earlier: readonly Taken[]): boolean {
  const pattern = pathPatternOf(place, node);
  if (pattern === undefined) return false;
  if (pattern !== pattern.trim()) {
    const message = `"${node.pattern.constant}" takes only paths that start or end with a space, as it does. Remove the space.`;
    place.findings.add({ severity: "warning", code: "IMAGO_HIDDEN_MATCH", message, location: node.location });
  }
  const hider = earlier.find((each) => (place.internalOnly || !each.internalOnly) && fit(each.pattern, pattern));
  if (!hider) return false;
  const remedy = fit(pattern, hider.pattern) ? "Remove one of the two." : "Move this match above that one.";
  const message =
    `"${node.pattern.constant}" is never reached: ` +
    `"${withWildcards(hider.pattern)}" on line ${hider.line} takes all its requests. ${remedy}`;
  place.findings.add({ severity: "warning", code: "IMAGO_HIDDEN_MATCH", message, location: node.location });
  return true;
}

export async function entriesOf(place: Place, node: MatchNode, matcher: string): Promise<Entry[]> {
  const base = baseOf(place);
  const written = withWildcards(textAt(place, node.pattern));
  if (matcher === "mount-table") return tableEntries(place, node);
  const pattern = pathPatternOf(place, node);
  if (pattern !== undefined) {
    return [{ variables: new Captures(place, node, pattern), requests: base + written }];
  }
  const testsPath = matcher === "wildcard" || matcher === "regexp";
  const requests = testsPath ? `${written} under ${base}` : place.requests;
  return [{ variables: unknownVariables(), requests }];
}

function baseOf({ internalOnly, scope }: Place): string {
  return `${internalOnly ? "cocoon://" : "/"}${scope.prefix}`;
}

async function tableEntries(place: Place, { test, pattern }: MatchNode): Promise<Entry[]> {
  if (!test) return [];
  // The matcher itself says what is wrong with a table.
  await test(contextAt(place), {});
  const table = contextAt(place).open(textAt(place, pattern));
  const mounts = (await table.exists()) ? rootElement(await table.tree())?.elements() : undefined;
  const entries: Entry[] = [];
  for (const mount of mounts ?? []) {
    const variables = await test(contextAt(place, `${mount.attribute("uri-prefix")}/`), {});
    if (variables) entries.push({ variables, requests: `${baseOf(place)}${variables.get("uri-prefix")}**` });
  }
  return entries;
}

/** The variables of a wildcard match. Asking for one that it lacks is reported. */
class Captures extends Map<string, string> {
  readonly #place: Place;
  readonly #node: MatchNode;

  constructor(place: Place, node: MatchNode, pattern: string) {
    super([pattern, ...blanksIn(pattern)].map((text, number) => [String(number), text]));
    this.#place = place;
    this.#node = node;
  }

  override get(name: string): string | undefined {
    if (this.has(name)) return super.get(name);
    if (blanksIn(name).length > 0) return name;
    const given = [...this.keys()].map((each) => `{${each}}`).join(", ");
    const message =
      `{${name}} is used within this match and is always empty, as the pattern gives only ${given}. ` +
      "Correct it, or put ../ before the name of an outer variable.";
    const { location } = this.#node;
    report(
      { ...this.#place, requests: undefined },
      { severity: "warning", code: "IMAGO_EMPTY_VARIABLE", message, location },
    );
    return undefined;
  }
}
