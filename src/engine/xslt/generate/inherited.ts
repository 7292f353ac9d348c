import type { Instruction, WithParam } from "../read/instructions.js";
import type { Program } from "../read/program.js";
import type { Inherited } from "../runtime/transformation.js";

/** The members through which declarations and instructions hold further instructions. */
const NESTING = ["body", "otherwise", "matching", "nonMatching", "branches", "sorts", "parameters"] as const;

type Part = { readonly [Member in (typeof NESTING)[number]]?: unknown } & Partial<Pick<WithParam, "tunnel">>;

/** The parts of the dynamic context that some instruction of the stylesheet depends on. */
export function inheritedBy(program: Program): Set<keyof Inherited> {
  const inherited = new Set<keyof Inherited>();

  function visit(part: Part): void {
    const needed = part.tunnel ? "tunnel" : "kind" in part ? neededBy(part as Instruction) : undefined;
    if (needed) inherited.add(needed);
    for (const member of NESTING) {
      const nested = part[member];
      if (Array.isArray(nested)) nested.forEach(visit);
    }
  }

  const { rules, functions, namedTemplates, globals, keys, attributeSets } = program;
  const lists = [
    rules,
    functions,
    namedTemplates.values(),
    globals.values(),
    ...keys.values(),
    ...attributeSets.values(),
  ];
  for (const list of lists) [...list].forEach(visit);
  return inherited;
}

function neededBy(instruction: Instruction): keyof Inherited | undefined {
  switch (instruction.kind) {
    case "apply-templates":
      return instruction.mode === "current" ? "mode" : undefined;
    case "apply-imports":
    case "next-match":
      return "rule";
    case "for-each-group":
      return "group";
    case "analyze-string":
      return "captures";
    case "result-document":
      return "temporary";
    default:
      return undefined;
  }
}
