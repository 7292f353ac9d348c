import { absolute, type Catalog, type CatalogEntry } from "./entry.js";

/** Gives an empty catalog for one that does not exist (OASIS XML Catalogs 1.1, section 8). */
export type CatalogOpener = (uri: string) => Catalog;

interface Question {
  readonly space: CatalogEntry["space"];
  readonly id: string;
}

/** The end of a search that was delegated and found nothing. No other catalog is asked after it. */
const GIVEN_UP = Symbol("given up");
type Answer = string | typeof GIVEN_UP | undefined;

/**
 * The URI to which catalogs map an external identifier (7.1.2). `systemIds` are spellings of one identifier.
 * Where nothing else matches they are looked up as URIs (7.2.2), since people use the two kinds of entry alike.
 */
export function resolveInCatalogs(
  catalogs: readonly string[],
  open: CatalogOpener,
  publicId: string | undefined,
  systemIds: readonly string[],
): string | undefined {
  const external = systemIds.map((id): Question => ({ space: "system", id }));
  if (publicId !== undefined) external.push({ space: "public", id: publicId });
  for (const questions of [external, systemIds.map((id): Question => ({ space: "uri", id }))]) {
    const answer = new Search(open).ask(catalogs, questions);
    if (typeof answer === "string") return answer;
  }
  return undefined;
}

class Search {
  readonly #open: CatalogOpener;
  /** Catalogs may name each other in a circle. */
  readonly #asked = new Set<string>();

  constructor(open: CatalogOpener) {
    this.#open = open;
  }

  ask(catalogs: readonly string[], questions: readonly Question[]): Answer {
    for (const uri of catalogs) {
      const visit = JSON.stringify([uri, questions]);
      if (this.#asked.has(visit)) continue;
      this.#asked.add(visit);
      const { entries, next } = this.#open(uri);
      const answer = this.#askEntries(entries, questions) ?? this.ask(next, questions);
      if (answer !== undefined) return answer;
    }
    return undefined;
  }

  #askEntries(entries: readonly CatalogEntry[], questions: readonly Question[]): Answer {
    const hasSystemId = questions.some(({ space }) => space === "system");
    for (const question of questions) {
      const found = entries
        .filter((entry) => matches(entry, question) && (entry.space !== "public" || entry.preferPublic || !hasSystemId))
        .sort((a, b) => b.key.length - a.key.length);
      const direct = directTarget(found, question.id);
      if (direct !== undefined) return direct;
      const delegates = found.filter(({ action }) => action === "delegate").map(({ target }) => target);
      if (delegates.length > 0) return this.ask(delegates, [question]) ?? GIVEN_UP;
    }
    return undefined;
  }
}

function matches({ space, action, key }: CatalogEntry, question: Question): boolean {
  if (space !== question.space) return false;
  if (action === "exact") return question.id === key;
  return action === "suffix" ? question.id.endsWith(key) : question.id.startsWith(key);
}

/** `found` has the longest keys first. */
function directTarget(found: readonly CatalogEntry[], id: string): string | undefined {
  const best = (action: CatalogEntry["action"]): CatalogEntry | undefined =>
    found.find((entry) => entry.action === action);
  return best("exact")?.target ?? rewritten(best("rewrite"), id) ?? best("suffix")?.target;
}

/** What a catalog gives is read unguarded, so a document must not climb out of the new prefix with "..". */
function rewritten(entry: CatalogEntry | undefined, id: string): string | undefined {
  if (entry === undefined) return undefined;
  const uri = absolute(entry.target + id.slice(entry.key.length), entry.target);
  return uri.startsWith(entry.target) ? uri : undefined;
}
