/** The forms of each kind of text. `«kind»` is a part of that kind. Leaves end the nesting. */
export type Grammar = Record<string, { leaves: string[]; forms?: string[] }>;

export function expand(grammar: Grammar, form: string, depth: number, choices: Iterator<number>): string {
  return form.replace(/«(\w+)»/g, (_, kind) => {
    const { leaves, forms = leaves } = grammar[kind];
    const options = depth > 0 ? forms : leaves;
    return expand(grammar, options[choices.next().value % options.length], depth - 1, choices);
  });
}
