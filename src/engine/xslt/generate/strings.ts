import { asString } from "../../xpath/compile/convert.js";
import { type Js, literal } from "../../xpath/compile/unit.js";
import type { Body, Content, Instruction, InstructionOf } from "../read/instructions.js";
import { buildString } from "../runtime/construct.js";
import { concatenation, conditionOf, converted, joinedText, templateText } from "./expressions.js";
import { numberOf } from "./number.js";
import { changing, placed, reach, type Scope } from "./scope.js";

// Content that is wanted as a string, and so needs no nodes.

/** A function that writes a body to its `out`, as a part of some value and not of a result. */
export function temporaryWriter(body: Body, scope: Scope): Js {
  return `(out) => {\n${changing(scope, { temporary: "true" }, scope.generation.body(body, scope))}\n}`;
}

/** XSLT 2.0, 5.7.2. */
export function simpleContentOf({ select, body }: Content, separator: Js, scope: Scope): Js {
  if (select) return converted(select, scope, (code, env) => joinedText(code, separator, env));
  return isText(body)
    ? textOf(body, scope)
    : scope.unit.call(buildString, "t", separator, temporaryWriter(body, scope));
}

export function valueOfText(instruction: InstructionOf<"value-of">, scope: Scope): Js {
  const { select, firstOnly, separator } = instruction;
  if (select && firstOnly) return converted(select, scope, asString);
  return simpleContentOf(instruction, templateText(separator, scope), scope);
}

/** Whether the body makes nothing but ordinary text nodes, by instructions that `textOf` knows. */
export function isText(body: Body): boolean {
  return body.every((instruction) => {
    if (instruction.kind === "text" || instruction.kind === "value-of") return !instruction.raw;
    if (instruction.kind !== "choose") return instruction.kind === "number";
    return isText(instruction.otherwise) && instruction.branches.every((branch) => isText(branch.body));
  });
}

/** The text of a body that `isText`. */
export function textOf(body: Body, scope: Scope): Js {
  return concatenation(body.map((instruction) => placed(instruction.location, () => pieceOf(instruction, scope))));
}

function pieceOf(instruction: Instruction, scope: Scope): Js {
  if (instruction.kind === "text") return literal(instruction.text);
  if (instruction.kind === "choose") {
    const branches = instruction.branches.map((each) => `${conditionOf(each, scope)} ? ${textOf(each.body, scope)} : `);
    return `(${branches.join("")}${textOf(instruction.otherwise, scope)})`;
  }
  const text =
    instruction.kind === "number"
      ? numberOf(instruction, scope)
      : valueOfText(instruction as InstructionOf<"value-of">, scope);
  return `(${reach(scope, instruction.location)}, ${text})`;
}
