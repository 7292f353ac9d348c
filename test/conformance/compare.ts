// Reduces a response body to what a client can tell apart, one item a line.
import { createHash } from "node:crypto";
import iconv from "iconv-lite";
import { Tokenizer, TokenizerMode } from "parse5";
import { SaxesParser } from "saxes";

// The lists of HTML are stated here again, so that a slip in the product's own does not hide itself.
const VOID = /^(area|base|basefont|br|col|embed|frame|hr|img|input|isindex|link|meta|param|source|track|wbr)$/;
const BOOLEAN =
  /^(checked|compact|declare|defer|disabled|ismap|multiple|nohref|noresize|noshade|nowrap|readonly|selected)$/;

export const ILL_FORMED = "not well-formed";

/** Decodes as a client would: by the header's charset, else the document's own, else as UTF-8. */
export function decode(body: Buffer, contentType: string) {
  if (["fffe", "feff"].includes(body.toString("hex", 0, 2))) return iconv.decode(body, "utf-16");
  const named =
    /charset="?([\w-]+)/i.exec(contentType) ??
    /(?:<\?xml[^>]*encoding=|<meta[^>]*charset=)["']?([\w-]+)/i.exec(body.toString("latin1", 0, 2048));
  return iconv.decode(body, named?.[1] ?? "utf-8");
}

export function items(text: string, mode: string) {
  if (mode === "xml" || mode === "xml-exact") return xmlItems(text, mode === "xml-exact");
  return mode === "html" ? htmlItems(text) : text.replace(/\n+$/, "").split("\n");
}

class Items {
  list: string[] = [];
  pending = "";
  keepsSpace: boolean;

  constructor(keepsSpace = false) {
    this.keepsSpace = keepsSpace;
  }

  add(item?: string) {
    const run = this.keepsSpace ? this.pending : this.pending.replace(/[ \t\r\n]+/g, " ").replace(/^ | $/g, "");
    this.pending = "";
    if (run) this.list.push(JSON.stringify(run));
    if (item) this.list.push(item);
  }

  addStartTag(name: string, attributes: string[][]) {
    const pairs = attributes.map(([key, value]) => `${key}=${JSON.stringify(value)}`);
    this.add(`<${[name, ...pairs.toSorted()].join(" ")}>`);
  }
}

/** Expanded names and sorted attributes; prefixes do not count. */
function xmlItems(text: string, keepsSpace: boolean) {
  const found = new Items(keepsSpace);
  const parser = new SaxesParser({ xmlns: true });
  const expanded = ({ uri, local }: { uri: string; local: string }) => (uri ? `${uri}|${local}` : local);
  let depth = 0;
  let hasExternalSubset = false;
  parser.on("doctype", (declaration) => {
    const [head] = /^(?:"[^"]*"|'[^']*'|[^[])*/.exec(declaration) ?? [""];
    const words = [...head.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map((match) => match[1] ?? match[2] ?? match[3]);
    hasExternalSubset = words.length > 1;
    found.add(`<!DOCTYPE ${JSON.stringify(words)}>`);
  });
  parser.on("opentag", (tag) => {
    depth++;
    const attributes = Object.values(tag.attributes).filter(({ name }) => !/^xmlns(:|$)/.test(name));
    found.addStartTag(
      expanded(tag),
      attributes.map((attribute) => [expanded(attribute), attribute.value]),
    );
  });
  parser.on("closetag", (tag) => {
    depth--;
    found.add(`</${expanded(tag)}>`);
  });
  const addText = (run: string) => {
    if (depth > 0) found.pending += run;
  };
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("comment", (data) => found.add(`<!--${data}-->`));
  parser.on("processinginstruction", ({ target, body }) => found.add(`<?${target} ${body}?>`));
  parser.on("error", (error) => {
    // XML 1.0, 4.1: the entity may be declared in the subset that was not read.
    if (!(hasExternalSubset && error.message.includes("undefined entity"))) throw error;
  });
  try {
    parser.write(text).close();
  } catch (error) {
    found.add(`${ILL_FORMED}: ${String(error)}`);
  }
  return found.list;
}

/** Tags as written, with none implied. Indentation, the spelling of references and the charset meta do not count. */
function htmlItems(text: string) {
  const found = new Items();
  const addText = ({ chars }: { chars: string }) => {
    found.pending += chars;
  };
  const addEndTag = ({ tagName }: { tagName: string }) => {
    if (!VOID.test(tagName)) found.add(`</${tagName}>`);
  };
  const tokenizer: Tokenizer = new Tokenizer(
    {},
    {
      onStartTag(tag) {
        const kept = tag.attrs.filter(({ name }) => !name.startsWith("xmlns"));
        if (tag.tagName === "meta" && kept.some(namesCharset)) return;
        found.addStartTag(
          tag.tagName,
          kept.map(({ name, value }) => [name, BOOLEAN.test(name) ? "" : value]),
        );
        if (tag.selfClosing) addEndTag(tag);
        else if (["script", "style"].includes(tag.tagName)) tokenizer.state = TokenizerMode.RAWTEXT;
      },
      onEndTag: addEndTag,
      onDoctype({ publicId, systemId }) {
        const identifiers = [publicId, systemId].filter((identifier) => identifier !== null);
        if (identifiers.length > 0) found.add(`<!DOCTYPE ${JSON.stringify(identifiers)}>`);
      },
      onComment({ data }) {
        // The tokenizer reports a processing instruction as a comment.
        if (!data.startsWith("?")) found.add(`<!--${data.trim().replace(/\s+/g, " ")}-->`);
      },
      onCharacter: addText,
      onWhitespaceCharacter: addText,
      onNullCharacter: addText,
      onEof: () => found.add(),
    },
  );
  tokenizer.write(text, true);
  return found.list;
}

function namesCharset({ name, value }: { name: string; value: string }) {
  return name === "charset" || (name === "http-equiv" && value.toLowerCase() === "content-type");
}

/** One stable description of a body that is not text. */
export function describeBinary(body: Buffer, mode: string) {
  if (mode === "bytes") return `${body.length} bytes, sha256 ${createHash("sha256").update(body).digest("hex")}`;
  const start = body.toString("latin1", 0, 16);
  if (start.startsWith("\x89PNG")) return `png ${body.readUInt32BE(16)}x${body.readUInt32BE(20)}`;
  if (start.startsWith("\xff\xd8")) return `jpeg ${jpegSize(body)}`;
  if (start.startsWith("%PDF-")) return "pdf";
  if (start.startsWith("PK")) return `zip of ${zipEntryNames(body).join(", ")}`;
  return `unknown format starting ${JSON.stringify(start)}`;
}

function jpegSize(body: Buffer) {
  const startsOfFrame = [0xc0, 0xc1, 0xc2];
  let at = 2;
  while (!startsOfFrame.includes(body[at + 1])) at += 2 + body.readUInt16BE(at + 2);
  return `${body.readUInt16BE(at + 7)}x${body.readUInt16BE(at + 5)}`;
}

/** From the central directory. */
function zipEntryNames(body: Buffer) {
  const end = body.lastIndexOf("PK\x05\x06");
  const names: string[] = [];
  let at = body.readUInt32LE(end + 16);
  while (names.length < body.readUInt16LE(end + 10)) {
    const nameEnd = at + 46 + body.readUInt16LE(at + 28);
    names.push(body.toString("utf8", at + 46, nameEnd));
    at = nameEnd + body.readUInt16LE(at + 30) + body.readUInt16LE(at + 32);
  }
  return names;
}
