import { normalizePublicId } from "../dtd/syntax.js";

/** One line of a catalog, in the terms of OASIS XML Catalogs 1.1, 6.5. */
export interface CatalogEntry {
  /** What kind of identifier it answers for. */
  readonly space: "public" | "system" | "uri";
  readonly action: "exact" | "rewrite" | "suffix" | "delegate";
  /** The identifier, or its start or end. */
  readonly key: string;
  /** Absolute: the resource, the new prefix or the catalog to ask. */
  readonly target: string;
  /** Whether a public identifier counts when the document gives a system identifier too. */
  readonly preferPublic: boolean;
}

export interface Catalog {
  readonly entries: CatalogEntry[];
  /** The catalogs to ask when no entry matches. */
  readonly next: string[];
}

export type EntryKind = Pick<CatalogEntry, "space" | "action">;

/** The settings under which an entry stands. */
export interface EntryContext {
  readonly base: string;
  readonly preferPublic: boolean;
}

export function entryOf(kind: EntryKind, key: string, target: string, context: EntryContext): CatalogEntry {
  return {
    space: kind.space,
    action: kind.action,
    key: kind.space === "public" ? normalizePublicId(key) : key,
    target: absolute(target, context.base),
    preferPublic: context.preferPublic,
  };
}

/** A reference that cannot be resolved stays as it is, and fails only the documents that come to need it. */
export function absolute(reference: string, base: string): string {
  return URL.canParse(reference, base) ? new URL(reference, base).href : reference;
}
