import type { XmlNode } from "../../../engine/xml/node.js";
import { expressionOf, type Part } from "./expressions.js";
import type { Scope } from "./scope.js";
import { isNull, numberOf, reject, textOf } from "./values.js";

export const JX = "http://apache.org/cocoon/templates/jx/1.0";

/** An element of a template, whose attributes are evaluated in a scope. */
export class Instruction {
  constructor(
    readonly element: XmlNode,
    readonly scope: Scope,
  ) {}

  has(name: string): boolean {
    return this.element.attribute(name) !== undefined;
  }

  /** The attribute must be there. */
  expression(name: string): Part {
    const { element } = this;
    const text = element.attribute(name) ?? reject(`${element.name.lexical} needs the attribute "${name}".`);
    return expressionOf(text, element.namespaces);
  }

  value(name: string): unknown {
    return this.expression(name).value(this.scope);
  }

  shown(name: string): unknown {
    return this.expression(name).shown(this.scope);
  }

  text(name: string): string {
    return textOf(this.shown(name));
  }

  /** Undefined where the attribute is absent or empty. */
  option(name: string): string | undefined {
    return (this.has(name) && this.text(name)) || undefined;
  }

  integer(name: string): number | undefined {
    const text = this.option(name);
    return text === undefined ? undefined : Math.trunc(numberOf(text));
  }

  /** Only false and null fail a test. */
  passes(): boolean {
    const value = this.shown("test");
    return value !== false && !isNull(value);
  }
}
