import { NO_NAME, type QName } from "../../xml/names.js";
import { ATTRIBUTE } from "../../xml/tree.js";
import { asArray, contextNode } from "../../xpath/compile/convert.js";
import { type Js, literal } from "../../xpath/compile/unit.js";
import type { Axis, Expr } from "../../xpath/syntax/tree.js";
import type { Expression, InstructionOf, WithParam } from "../read/instructions.js";
import { applyOverridden, applyTemplates, applyToChildren } from "../runtime/apply.js";
import { codeOf } from "./expressions.js";
import { entriesOf, inOrder } from "./loops.js";
import { changing, environmentOf, focusArguments, placed, reach, type Scope } from "./scope.js";
import { valueOfBinding } from "./values.js";

// The instructions that invoke templates (XSLT 2.0, 6.3, 6.7 and 10.1).

type Invocation = InstructionOf<"apply-templates"> | InstructionOf<"call-template"> | Overriding;
type Overriding = InstructionOf<"apply-imports"> | InstructionOf<"next-match">;

/** The identifier that holds each supplied value, by `parameterKey`. */
type Supplied = ReadonlyMap<Js, Js>;

const CHILDREN: Expr = { kind: "step", axis: "child", test: {}, predicates: [] };

export function templateIdentifier(name: QName): Js {
  return `template${name.fingerprint}`;
}

export function modeIdentifier(fingerprint: number): Js {
  return `mode${fingerprint}`;
}

export function parameterKey(name: QName): Js {
  return `p${name.fingerprint}`;
}

export function applyTemplatesTo(instruction: InstructionOf<"apply-templates">, scope: Scope): Js {
  const { sorts, statics } = instruction;
  const { unit } = scope;
  const select: Expression = instruction.select ?? { expr: CHILDREN, statics };
  const mode = modeOf(instruction, scope);
  const withAttributes = isAttributesAndChildren(select.expr);
  return invoking(instruction, scope, (supplied) => {
    if (sorts.length === 0 && (withAttributes || isAllOf(select.expr, "child"))) {
      const parent = contextNode(environmentOf(scope, statics), instruction.select ? "XPTY0020" : "XTTE0510");
      return unit.call(applyToChildren, "t", "out", mode, parent.js, literal(withAttributes), objectOf(supplied));
    }
    const nodes = inOrder(entriesOf(codeOf(select, scope), instruction, scope), sorts, scope);
    return unit.call(applyTemplates, "t", "out", mode, nodes.js, objectOf(supplied));
  });
}

function modeOf({ mode }: InstructionOf<"apply-templates">, { generation }: Scope): Js {
  if (mode === "current") return `(t.mode ?? ${modeIdentifier(NO_NAME.fingerprint)})`;
  generation.modes.add(mode.fingerprint);
  return modeIdentifier(mode.fingerprint);
}

function isAttributesAndChildren(expr: Expr): boolean {
  if (expr.kind !== "union") return false;
  const has = (axis: Axis): boolean => isAllOf(expr.left, axis) || isAllOf(expr.right, axis);
  return has("attribute") && has("child");
}

function isAllOf(expr: Expr, axis: Axis): boolean {
  if (expr.kind !== "step" || expr.axis !== axis || expr.predicates.length > 0) return false;
  const { nodeKind, uri, local, typeFits } = expr.test;
  const isAnyKind = nodeKind === undefined || (axis === "attribute" && nodeKind === ATTRIBUTE);
  return isAnyKind && uri === undefined && local === undefined && typeFits !== false;
}

export function applyOverriddenRule(instruction: Overriding, scope: Scope): Js {
  const focus = focusArguments(scope.focus);
  return invoking(instruction, scope, (supplied) =>
    scope.unit.call(applyOverridden, "t", "out", literal(instruction.kind), focus, objectOf(supplied)),
  );
}

export function callTemplate(instruction: InstructionOf<"call-template">, scope: Scope): Js {
  const { name } = instruction;
  const declared = scope.generation.program.namedTemplates.get(name.fingerprint)?.parameters ?? [];
  return invoking(instruction, scope, (supplied) => {
    const values = declared.map((parameter) => supplied.get(parameterKey(parameter.name)) ?? "undefined");
    return `${templateIdentifier(name)}(${["t", "out", focusArguments(scope.focus), ...values].join(", ")})`;
  });
}

/** Evaluates the parameters, and makes the call with the tunnel parameters in place. */
function invoking({ parameters, location }: Invocation, scope: Scope, call: (supplied: Supplied) => Js): Js {
  const [ordinary, tunnelled] = [new Map<Js, Js>(), new Map<Js, Js>()];
  const statements = parameters.map((parameter) => {
    const identifier = scope.unit.name("argument");
    (parameter.tunnel ? tunnelled : ordinary).set(parameterKey(parameter.name), identifier);
    return `${reach(scope, parameter.location)}; const ${identifier} = ${argumentOf(parameter, scope)};\n`;
  });
  const invocation = `${parameters.length > 0 ? `${reach(scope, location)}; ` : ""}${call(ordinary)};`;
  const changes = tunnelled.size > 0 ? { tunnel: `{ ...t.tunnel, ...${objectOf(tunnelled)} }` } : {};
  return statements.join("") + changing(scope, changes, invocation);
}

function argumentOf(parameter: WithParam, scope: Scope): Js {
  const env = environmentOf(scope, parameter.statics);
  return placed(parameter.location, () => asArray(valueOfBinding(parameter, scope), env));
}

function objectOf(supplied: Supplied): Js {
  if (supplied.size === 0) return "undefined";
  return `{ ${[...supplied].map(([key, value]) => `${key}: ${value}`).join(", ")} }`;
}
