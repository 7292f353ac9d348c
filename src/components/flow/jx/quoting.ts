import { ImagoError } from "../../../base/errors.js";
import type { Context } from "../../../pipeline/context.js";
import type { Step } from "../../../pipeline/plan.js";
import { TreeBuilder } from "../../../engine/xml/builder.js";
import { XmlNode } from "../../../engine/xml/node.js";
import { ATTRIBUTE, ELEMENT, TEXT, Tree } from "../../../engine/xml/tree.js";
import { JX } from "./instruction.js";
import { type ClientText, clientTextOf, wordsOf } from "../../authorship/client-text.js";
import { SiteText } from "../../authorship/site-text.js";

// After a stylesheet, a client's text looks like the site's. So each expression is traced to the site's files, and one
// that the client may have written, in whole or in part, is quoted.

/** It stops short of the next opening, so that a stray `${` does not take the site's expression with it. */
const EXPRESSION = /[$#]\{(?:\\[^$#]|(?![$#]\{)[^}])*(\})?/g;
const STRING_LITERAL = /'[^']*'|"[^"]*"/g;

class Authorship {
  readonly #client: ClientText;
  readonly #site: SiteText;
  /** Whether a database, a server or a script may have given text that is in no file. */
  readonly #hasOtherSources: boolean;
  readonly #hasMacros: boolean;

  constructor(template: Tree, client: ClientText, site: SiteText, { provenance: { dependencies } }: Context) {
    this.#client = client;
    this.#site = site;
    this.#hasOtherSources =
      dependencies.remote || dependencies.versions.size > 0 || dependencies.uncacheable !== undefined;
    this.#hasMacros = nodesOf(template).some(({ name }) => name.uri === JX && /^(?:macro|import)$/.test(name.local));
  }

  /** The node's text, with `${'$'}` for the sign that opens each expression that is not the site's. */
  quoted(node: XmlNode): string {
    const text = node.stringValue;
    let settled = 0;
    return text.replace(EXPRESSION, (found: string, closing: string | undefined, at: number) => {
      if (at < settled) return found;
      const expression = closing ? found : this.#site.nestedAt(text, at);
      // The site's own unclosed expression is left to be reported.
      if (!expression && !this.#client.hasSyntax && at + found.length === text.length) return found;
      if (expression && this.#isTheSites(expression, node, at)) {
        settled = at + expression.length;
        return found;
      }
      if (this.#steers(node) && this.#mayBeTheSites(found)) throw refusal(`the expression in ${describe(node)}`);
      return `\${'${found[0]}'}${found.slice(1)}`;
    });
  }

  #isTheSites(expression: string, node: XmlNode, at: number): boolean {
    const client = this.#client;
    if (this.#site.spells(expression)) {
      const words = wordsOf(expression);
      const isContested = client.hasSyntax && words.length > 0 && words.every((word) => client.has(word));
      return !isContested || this.#site.fixes(node, at, at + expression.length);
    }
    const begun = this.#site.lengthBegun(expression);
    if (begun < 2 && (client.hasSyntax || (begun === 0 && !this.#hasOtherSources))) return false;
    // A client's number, or its text within quotes, is a value.
    const isPlain = !client.hasSyntax && !client.hasQuotes;
    const code = isPlain ? expression.replace(STRING_LITERAL, (literal) => " ".repeat(literal.length)) : expression;
    const words = wordsOf(code.slice(begun)).filter((word) => !isPlain || /\D/.test(word));
    return (isPlain || words.length > 0) && !words.some((word) => client.has(word));
  }

  #mayBeTheSites(expression: string): boolean {
    return this.#hasOtherSources || this.#site.spells(expression) || this.#site.lengthBegun(expression) >= 2;
  }

  /** Text passes every test, so a client must not get the site's condition turned into text. */
  #steers(node: XmlNode): boolean {
    const element = node.parent?.name;
    return node.kind === ATTRIBUTE && (element?.uri === JX ? element.local !== "out" : this.#hasMacros);
  }
}

function describe(attribute: XmlNode): string {
  return `${attribute.parent?.name.lexical}/@${attribute.name.lexical}`;
}

function refusal(what: string): ImagoError {
  return new ImagoError(
    "IMAGO_BAD_REQUEST",
    `${what} is refused: it may be text of the request, and only the site may write a template. ` +
      "Have the template read such a value from cocoon.request or cocoon.parameters.",
  );
}

function nodesOf(tree: Tree): XmlNode[] {
  return Array.from({ length: tree.size }, (_, index) => new XmlNode(tree, index));
}

function mayHoldExpression(node: XmlNode): boolean {
  const isEvaluated = node.kind === ATTRIBUTE || (node.kind === TEXT && !node.tree.isRawText(node.index));
  return isEvaluated && /[$#]\{/.test(node.stringValue);
}

function withTexts(tree: Tree, texts: ReadonlyMap<number, string>): Tree {
  const out = new TreeBuilder(tree.facts.uri);
  const copy = (node: XmlNode): void => {
    const text = texts.get(node.index);
    if (node.kind === ELEMENT) {
      out.startElement(node.name, node.namespaces);
      [...node.attributes(), ...node.children()].forEach(copy);
      out.endElement();
    } else if (text === undefined) node.copyTo(out);
    else if (node.kind === ATTRIBUTE) out.attribute(node.name, text);
    else out.text(text);
  };
  new XmlNode(tree).children().forEach(copy);
  const { rows, text, values, scopes } = out.finish();
  return new Tree({ rows, text, values, scopes, facts: tree.facts });
}

/** A template that `steps` have made, in which no text of the request is an expression or an instruction. */
export function withClientTextQuoted(template: Tree, steps: readonly Step[], context: Context): Tree {
  const client = clientTextOf(steps, context.provenance);
  if (!client) return template;
  const nodes = nodesOf(template);
  // A stylesheet or jx:out may have parsed a value as XML.
  const sent = client.includes(JX) && nodes.find(({ name }) => name.uri === JX && client.has(wordsOf(name.local)[0]));
  if (sent) throw refusal(sent.name.lexical);
  const candidates = nodes.filter(mayHoldExpression);
  if (candidates.length === 0) return template;
  const authorship = new Authorship(template, client, new SiteText(steps, context), context);
  const changed = candidates.flatMap((node) => {
    const text = authorship.quoted(node);
    return text === node.stringValue ? [] : [[node.index, text] as const];
  });
  if (changed.length === 0) return template;
  context.note("an expression that the request may have written stays text");
  return withTexts(template, new Map(changed));
}
