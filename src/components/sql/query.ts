import { ImagoError } from "../../base/errors.js";
import type { Step } from "../../pipeline/plan.js";
import type { Namespaces } from "../../engine/xml/namespaces.js";
import type { XmlNode } from "../../engine/xml/node.js";
import type { Receiver } from "../../engine/xml/receiver.js";
import { ELEMENT, TEXT } from "../../engine/xml/tree.js";
import type { Parameter } from "./connection.js";
import { serializeContent } from "./markup.js";
import { numberOrText, type Part } from "./statement.js";

const SQL_NAMESPACE = "http://apache.org/cocoon/SQL/2.0";
const PARTS_OF_QUERY = ["substitute-value", "ancestor-value", "escape-string", "xml"];
const NUMERIC_TYPE = /(?:int|integer|long|short|decimal|numeric|number|real|float|double)$/i;

export type Settings = Readonly<Record<string, string | undefined>>;

export interface AncestorValue {
  /** 1 is the query directly outside. */
  readonly level: number;
  readonly column: string;
}

/** An execute-query element. */
export interface Query {
  name?: string;
  /** The step's parameters, under the query's own setting elements. */
  settings: Settings;
  readonly namespaces: Namespaces;
  readonly parts: (Part | AncestorValue)[];
  readonly inParameters: Map<number, Parameter>;
  /** The element name for each. */
  readonly outParameters: Map<number, string>;
  readonly nested: Query[];
}

export function sqlNamespace(step: Step): string {
  return step.parameters.namespaceURI ?? SQL_NAMESPACE;
}

/** Reads a step's queries. Whatever else stands among a query's elements goes to `out`, ahead of the result. */
export class QueryReader {
  readonly #step: Step;
  readonly #out: Receiver;
  readonly #uri: string;

  constructor(step: Step, out: Receiver) {
    this.#step = step;
    this.#out = out;
    this.#uri = sqlNamespace(step);
  }

  /** `depth` counts the queries around this one. */
  read(element: XmlNode, keepsText: boolean, depth = 0): Query {
    if (element.name.local !== "execute-query") throw this.#fault(element, "must stand in an execute-query");
    const query: Query = {
      settings: this.#step.parameters,
      namespaces: element.namespaces,
      parts: [],
      inParameters: new Map(),
      outParameters: new Map(),
      nested: [],
    };
    this.#readChildren(element, query, keepsText, depth);
    return query;
  }

  #readChildren(parent: XmlNode, query: Query, keepsText: boolean, depth: number): void {
    for (const child of parent.children()) {
      if (child.kind !== ELEMENT) {
        if (keepsText || child.kind !== TEXT) child.copyTo(this.#out);
      } else if (child.name.uri !== this.#uri) {
        child.copyStartTo(this.#out);
        this.#readChildren(child, query, true, depth);
        this.#out.endElement();
      } else if (child.name.local === "execute-query") {
        query.nested.push(this.read(child, keepsText, depth + 1));
      } else {
        this.#readInstruction(child, query, depth);
      }
    }
  }

  #readInstruction(element: XmlNode, query: Query, depth: number): void {
    const { local } = element.name;
    if (local === "query") {
      query.name = this.#attribute(element, "name");
      this.#readParts(element, query, depth);
    } else if (local === "in-parameter") {
      const value = this.#attribute(element, "value") ?? null;
      const isNumeric = NUMERIC_TYPE.test(this.#attribute(element, "type") ?? "");
      query.inParameters.set(this.#count(element, "nr"), isNumeric ? numberOrText(value) : value);
    } else if (local === "in-xml-parameter") {
      query.inParameters.set(this.#count(element, "nr"), serializeContent(element));
    } else if (local === "out-parameter") {
      query.outParameters.set(this.#count(element, "nr"), this.#required(element, "name"));
    } else if (PARTS_OF_QUERY.includes(local)) {
      throw this.#fault(element, "must stand in a query");
    } else {
      query.settings = { ...query.settings, [local]: this.#textOf(element).trim() };
    }
  }

  #readParts(parent: XmlNode, query: Query, depth: number): void {
    for (const child of parent.children()) {
      if (child.kind === TEXT) query.parts.push(child.stringValue);
      else if (child.name.uri === this.#uri) query.parts.push(this.#readPart(child, depth));
      else this.#readParts(child, query, depth);
    }
  }

  #readPart(element: XmlNode, depth: number): Part | AncestorValue {
    switch (element.name.local) {
      case "substitute-value": {
        const name = this.#required(element, "name");
        const value = this.#step.parameters[name] ?? "";
        return this.#step.untrusted.includes(name) ? { value } : value.replaceAll("'", "''");
      }
      case "ancestor-value": {
        const level = this.#count(element, "level");
        if (level > depth) throw this.#fault(element, `has level="${level}", but its query is nested ${depth} deep`);
        return { level, column: this.#required(element, "name") };
      }
      case "escape-string":
        return { value: this.#textOf(element) };
      case "xml":
        return { value: serializeContent(element) };
      default:
        throw this.#fault(element, `cannot stand in a query, which takes text and ${PARTS_OF_QUERY.join(", ")}`);
    }
  }

  #textOf(element: XmlNode): string {
    const misplaced = element.elements().find((child) => child.name.uri === this.#uri);
    if (misplaced) throw this.#fault(misplaced, `cannot stand in <${element.name.lexical}>, which takes text`);
    return element.stringValue;
  }

  #attribute(element: XmlNode, name: string): string | undefined {
    return element.attribute(name) ?? element.attribute(name, this.#uri);
  }

  #required(element: XmlNode, name: string): string {
    const value = this.#attribute(element, name);
    if (value === undefined) throw this.#fault(element, `needs the attribute "${name}"`);
    return value;
  }

  #count(element: XmlNode, name: string): number {
    const text = this.#required(element, name);
    if (!/^0*[1-9]\d*$/.test(text.trim())) throw this.#fault(element, `has ${name}="${text}". Count from 1`);
    return Number(text);
  }

  #fault(element: XmlNode, complaint: string): ImagoError {
    const { location } = element;
    const message = `<${element.name.lexical}> ${complaint}.`;
    return new ImagoError("IMAGO_SQL", message, location.uri === "" ? this.#step.location : location);
  }
}
