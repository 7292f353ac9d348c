import { retyped, type Term, withOperands } from "../typed/tree.js";
import type { Type } from "../typed/types.js";

/** Changes each term that may give the value of a block or a choice. `type` covers all that `change` gives. */
export function inBranches(term: Term, type: Type, change: (branch: Term) => Term): Term | undefined {
  if (term.kind !== "block" && term.kind !== "if") return undefined;
  const last = term.operands.length - 1;
  const isBranch = (index: number): boolean => index === last || (term.kind === "if" && index % 2 === 1);
  const operands = term.operands.map((each, index) => (isBranch(index) ? change(each) : each));
  return retyped(withOperands(term, operands), type);
}
