import type { XmlNode } from "../../xml/node.js";
import { type Candidates, CandidateTable } from "./candidates.js";

/** One alternative of a template's pattern. `State` is what the compiled code knows of one transformation. */
export interface Rule<Template, State> {
  readonly template: Template;
  readonly candidates: Candidates;
  /** Asked only about candidates. Left out where they all match. */
  readonly test?: (node: XmlNode, state: State) => boolean;
  readonly precedence: number;
  /** The lowest precedence among the modules that the rule's module imports; its own if there are none. */
  readonly lowestImported: number;
  readonly priority: number;
}

/** The template rules of one mode (XSLT 2.0, 6.4). Where no rule is found, the built-in one applies. */
export class Mode<Template, State> {
  readonly #table: CandidateTable<Rule<Template, State>>;

  /** The rules come in the order of their declaration: of equals, the last wins. */
  constructor(rules: readonly Rule<Template, State>[]) {
    const bestFirst = rules.toReversed().sort((a, b) => b.precedence - a.precedence || b.priority - a.priority);
    this.#table = new CandidateTable(bestFirst);
  }

  find(node: XmlNode, state: State): Rule<Template, State> | undefined {
    return firstMatch(this.#rulesFor(node), 0, node, state);
  }

  /** For xsl:next-match. `current` is a rule of this mode that matched the node. */
  findNext(current: Rule<Template, State>, node: XmlNode, state: State): Rule<Template, State> | undefined {
    const rules = this.#rulesFor(node);
    return firstMatch(rules, rules.indexOf(current) + 1, node, state);
  }

  /** For xsl:apply-imports. */
  findImported(current: Rule<Template, State>, node: XmlNode, state: State): Rule<Template, State> | undefined {
    for (const rule of this.#rulesFor(node)) {
      const isImported = rule.precedence < current.precedence && rule.precedence >= current.lowestImported;
      if (isImported && (rule.test === undefined || rule.test(node, state))) return rule;
    }
    return undefined;
  }

  #rulesFor(node: XmlNode): readonly Rule<Template, State>[] {
    return this.#table.for(node.tree.type(node.index));
  }
}

function firstMatch<Template, State>(
  rules: readonly Rule<Template, State>[],
  start: number,
  node: XmlNode,
  state: State,
): Rule<Template, State> | undefined {
  for (let at = start; at < rules.length; at++) {
    const rule = rules[at];
    if (rule.test === undefined || rule.test(node, state)) return rule;
  }
  return undefined;
}
