import type { MarkdownIt, Token } from "markdown-it";
import { currentLimits, nestedTooDeep } from "../../base/limits.js";
import { defineGenerator } from "../../pipeline/component.js";
import { qname, XHTML_NAMESPACE } from "../../engine/xml/names.js";
import type { Receiver } from "../../engine/xml/receiver.js";
import type { XmlWriter } from "../../engine/xml/xml.js";
import { readText } from "./read-text.js";

/** Settings that editors and site generators put first. CommonMark would show them as a rule and a heading. */
const FRONT_MATTER = /^---[ \t]*[\r\n]+[\w-]+:\s[^]*?(?<=[\r\n])---[ \t]*(?:[\r\n]|$)/;

/** Emits the Markdown file at `src` as an XHTML `article`. Raw HTML in it stays text. */
export const markdownGenerator = defineGenerator<MarkdownIt>({
  name: "markdown",
  javaClasses: [],
  async create() {
    const { default: markdownIt } = await import("markdown-it");
    return markdownIt();
  },
  async generate(step, context, parser) {
    const source = context.open(step.src);
    return markdownArticle(await readText(source, step.parameters.encoding), source.uri, parser);
  },
});

export function markdownArticle(text: string, uri: string, parser: MarkdownIt): XmlWriter {
  const deepest = currentLimits()["document-depth"];
  // Blank lines stand for the front matter, so that the others keep their numbers.
  const body = text.replace(FRONT_MATTER, (matter) => matter.replace(/[^\r\n]/g, ""));
  // The parser drops what follows a block at maxNesting. With the article around it, such a block is past the limit.
  const tokens = parser.set({ maxNesting: deepest }).parse(body, {});
  const tooDeep = tokens.find((token) => liesDeeper(token, deepest - 1));
  if (tooDeep) throw nestedTooDeep({ uri, line: tooDeep.map ? tooDeep.map[0] + 1 : undefined });
  identifyHeadings(tokens);
  return (out) => writeElement("article", [], out, () => writeTokens(tokens, out));
}

function liesDeeper({ nesting, level, children }: Token, levels: number): boolean {
  if (nesting === 1) return level >= levels;
  return children?.some((child) => liesDeeper(child, levels - level)) ?? false;
}

type Attributes = NonNullable<Token["attrs"]>;

/** Gives headings the ids that GitHub gives them, so that one link serves in both places. */
function identifyHeadings(tokens: readonly Token[]): void {
  const taken = new Set([""]);
  for (const [index, token] of tokens.entries()) {
    if (token.type !== "heading_open") continue;
    const slug = plainText(tokens[index + 1])
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-");
    let id = slug;
    for (let repeat = 1; taken.has(id); repeat++) id = `${slug}-${repeat}`;
    taken.add(id);
    token.attrSet("id", id);
  }
}

function plainText(token: Token): string {
  if (token.type === "softbreak" || token.type === "hardbreak") return " ";
  return token.children ? token.children.map(plainText).join("") : token.content;
}

function writeTokens(tokens: readonly Token[], out: Receiver): void {
  for (const token of tokens) {
    // The paragraphs of a tight list.
    if (token.hidden) continue;
    if (token.nesting === 1) startElement(token.tag, token.attrs ?? [], out);
    else if (token.nesting === -1) out.endElement();
    else writeLeaf(token, out);
  }
}

function writeLeaf(token: Token, out: Receiver): void {
  switch (token.type) {
    case "inline":
      return writeTokens(token.children ?? [], out);
    case "softbreak":
      return out.text("\n");
    case "hardbreak":
    case "hr":
      return writeElement(token.tag, [], out);
    case "image":
      token.attrSet("alt", plainText(token));
      return writeElement("img", token.attrs ?? [], out);
    case "code_inline":
      return writeCode(token, out);
    case "code_block":
    case "fence":
      return writeElement("pre", [], out, () => writeCode(token, out));
    default:
      return out.text(token.content);
  }
}

function writeCode(token: Token, out: Receiver): void {
  const [language] = token.info.trim().split(/\s/);
  const attributes: Attributes = language ? [["class", `language-${language}`]] : [];
  writeElement("code", attributes, out, () => out.text(token.content));
}

function writeElement(name: string, attributes: Attributes, out: Receiver, writeContent?: () => void): void {
  startElement(name, attributes, out);
  writeContent?.();
  out.endElement();
}

function startElement(name: string, attributes: Attributes, out: Receiver): void {
  out.startElement(qname(name, XHTML_NAMESPACE));
  for (const [attribute, value] of attributes) out.attribute(qname(attribute), String(value));
}
