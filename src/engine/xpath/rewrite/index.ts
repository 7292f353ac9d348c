import { once } from "../typed/build.js";
import { mapOperands, type Term } from "../typed/tree.js";
import { consumed } from "./consumers.js";
import { fusedFilter } from "./filters.js";
import { withInvariantsHoisted } from "./invariants.js";
import { repetitionTest } from "./repetition.js";

/**
 * The second pass: gives terms with the same values in the same shapes, which cost less.
 * They come one by one, so that each is emitted while the processor's cache holds it, and is freed young.
 */
export function* rewrite(terms: readonly Term[]): Iterable<Term> {
  for (const term of terms) yield lowered(fused(term));
}

/** Brings each filter to where it can skip the most, while comparisons can still be seen as such. */
function fused(original: Term): Term {
  const term = mapOperands(original, fused);
  switch (term.kind) {
    case "filter":
      return withInvariantsHoisted(term, fusedFilter);
    case "map":
      return withInvariantsHoisted(term, (map) => map);
    case "deferred":
      return repetitionTest(term) ?? term;
    case "sequence":
      return term.operands.length > 1 && term.operands.every(({ kind }) => kind === "constant") ? once(term) : term;
    default:
      return term;
  }
}

/** Lowers what was deferred, and makes no more of a sequence than its consumer wants. */
function lowered(original: Term): Term {
  if (original.kind === "deferred") return lowered(original.lower(original.operands));
  return consumed(mapOperands(original, lowered));
}
