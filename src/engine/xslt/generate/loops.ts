import { atomic, type Code } from "../../xpath/compile/code.js";
import { coerce } from "../../xpath/compile/coerce.js";
import { asArray, asString, atomize, firstOf } from "../../xpath/compile/convert.js";
import { type Js, literal } from "../../xpath/compile/unit.js";
import type { ItemType, SequenceType } from "../../xpath/syntax/tree.js";
import { xs } from "../../xpath/values/atomic-types.js";
import type { InstructionOf, SortKey } from "../read/instructions.js";
import { groupAdjacent, groupBy, groupEndingWith, groupStartingWith } from "../runtime/grouping.js";
import { collationOf, sorted } from "../runtime/sorting.js";
import { substringsOf } from "../runtime/substrings.js";
import { codeOf, converted, matcherOf, templateProperties, templateText } from "./expressions.js";
import { changing, environmentOf, focusOn, placed, type Scope } from "./scope.js";
import { sequenceOf } from "./values.js";

// The instructions that repeat and sort (XSLT 2.0, 7 and 13 to 15).

/** A list to go through, whose entries are items or stand for them. */
interface Entries {
  readonly js: Js;
  readonly type: ItemType;
  /** The context item for an entry. */
  readonly itemOf: (entry: Js) => Js;
  /** A statement that sets what else of the dynamic context an entry gives. */
  readonly enter: (entry: Js) => Js;
}

export function entriesOf(code: Code, { statics }: Pick<SortKey, "statics">, scope: Scope): Entries {
  return {
    js: asArray(code, environmentOf(scope, statics)),
    type: code.item,
    itemOf: (entry) => entry,
    enter: () => "",
  };
}

function loop(entries: Entries, scope: Scope, generate: (inner: Scope, entry: Js) => Js): Js {
  const [list, index, entry] = ["list", "index", "entry"].map((hint) => scope.unit.name(hint));
  const focus = focusOn(entries.itemOf(entry), entries.type, `(${index} + 1)`, `${list}.length`);
  return `const ${list} = ${entries.js};
for (let ${index} = 0; ${index} < ${list}.length; ${index}++) {
const ${entry} = ${list}[${index}]; ${entries.enter(entry)}
${generate({ ...scope, focus }, entry)}
}`;
}

/** A function from an entry, its position and the size to an array of atomic values. */
function keyFunction(entries: Entries, scope: Scope, generate: (inner: Scope) => Js): Js {
  const [entry, position, size] = ["entry", "position", "size"].map((hint) => scope.unit.name(hint));
  const key = generate({ ...scope, focus: focusOn(entries.itemOf(entry), entries.type, position, size) });
  return `(${entry}, ${position}, ${size}) => { ${entries.enter(entry)} return ${key}; }`;
}

export function inOrder(entries: Entries, sorts: readonly SortKey[], scope: Scope): Entries {
  if (sorts.length === 0) return entries;
  const keys = sorts.map((sort) => placed(sort.location, () => sortKey(sort, entries, scope)));
  return { ...entries, js: scope.unit.call(sorted, "t", entries.js, `[${keys.join(", ")}]`) };
}

function sortKey(sort: SortKey, entries: Entries, scope: Scope): Js {
  const { statics, lang, order, collation, stable, caseOrder, dataType } = sort;
  const valuesOf = keyFunction(entries, scope, (inner) => {
    const env = environmentOf(inner, statics);
    const key = sequenceOf(sort, inner);
    return asArray(atomize(!statics.dialect.compatible ? key : firstOf(key, env), env), env);
  });
  const attributes = templateProperties({ lang, order, collation, stable, caseOrder, dataType }, scope);
  return `{ statics: ${scope.unit.constant(statics)}, valuesOf: ${valuesOf}, ${attributes} }`;
}

export function forEach(instruction: InstructionOf<"for-each">, scope: Scope): Js {
  const { select, sorts, body } = instruction;
  const entries = inOrder(entriesOf(codeOf(select, scope), instruction, scope), sorts, scope);
  return changing(
    scope,
    { rule: "undefined" },
    loop(entries, scope, (inner) => scope.generation.body(body, inner)),
  );
}

export function forEachGroup(instruction: InstructionOf<"for-each-group">, scope: Scope): Js {
  const { select, sorts, body } = instruction;
  const population = entriesOf(codeOf(select, scope), instruction, scope);
  const groups: Entries = {
    js: groupsOf(population, instruction, scope),
    type: population.type,
    itemOf: (group) => `${group}.items[0]`,
    enter: (group) => `t.group = ${group};`,
  };
  const statements = loop(inOrder(groups, sorts, scope), scope, (inner) => scope.generation.body(body, inner));
  return changing(scope, { rule: "undefined", group: "t.group" }, statements);
}

function groupsOf(population: Entries, { grouping, statics }: InstructionOf<"for-each-group">, scope: Scope): Js {
  const { unit } = scope;
  if ("match" in grouping) {
    const group = grouping.kind === "starting-with" ? groupStartingWith : groupEndingWith;
    return unit.call(group, population.js, matcherOf(grouping.match, scope));
  }
  const keysOf = keyFunction(population, scope, (inner) =>
    converted(grouping.key, inner, (code, env) => asArray(atomize(code, env), env)),
  );
  const name = templateText(grouping.collation, scope);
  const compare = unit.call(collationOf, "t", name, unit.constant(statics), literal("XTDE1110"));
  return unit.call(grouping.kind === "by" ? groupBy : groupAdjacent, population.js, keysOf, compare);
}

const INPUT: SequenceType = { item: atomic(xs.string), occurs: "optional" };

export function analyzeString(instruction: InstructionOf<"analyze-string">, scope: Scope): Js {
  const { select, regex, flags, matching, nonMatching } = instruction;
  const { unit, generation } = scope;
  const input = converted(select, scope, (code, env) =>
    asString(coerce(code, INPUT, env, "XPTY0004", "the select of xsl:analyze-string"), env),
  );
  const substrings: Entries = {
    js: unit.call(substringsOf, input, templateText(regex, scope), templateText(flags, scope)),
    type: INPUT.item,
    itemOf: (substring) => `${substring}.text`,
    enter: (substring) => `t.captures = ${substring}.captures;`,
  };
  const statements = loop(substrings, scope, (inner, substring) => {
    const [whenMatching, otherwise] = [matching, nonMatching].map((body) => generation.body(body, inner));
    return `if (${substring}.captures) {\n${whenMatching}\n} else {\n${otherwise}\n}`;
  });
  return changing(scope, { rule: "undefined", captures: "t.captures" }, statements);
}
