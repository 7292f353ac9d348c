import { existsSync } from "node:fs";
import { unlink } from "node:fs/promises";
import { setting } from "../../../config/configuration.js";
import { defineTransformer } from "../../../pipeline/component.js";
import type { Context } from "../../../pipeline/context.js";
import { refusePosted } from "../../../pipeline/posted.js";
import { decodeXml } from "../../../engine/xml/decode.js";
import { writtenDoctype } from "../../../engine/xml/dtd/written.js";
import { qname } from "../../../engine/xml/names.js";
import { XmlNode } from "../../../engine/xml/node.js";
import { parseXml } from "../../../engine/xml/parse.js";
import type { Receiver } from "../../../engine/xml/receiver.js";
import { type SerializeOptions, serializeXml } from "../../../engine/xml/serialize/index.js";
import { ELEMENT, TEXT, type Tree } from "../../../engine/xml/tree.js";
import { expand, fault, partText, rebuild } from "../instruction.js";
import { siteUri } from "../site-uri.js";
import { edit } from "./edit.js";
import { readIfPresent, replaceFile, withLock } from "./locked-file.js";

const SOURCE_NAMESPACE = "http://apache.org/cocoon/source/1.0";

interface Result {
  readonly action: "none" | "new" | "overwritten" | "deleted";
  readonly message: string;
  readonly serializer?: string;
}

/** Writes, changes and deletes files of the site, and puts a report in the place of each instruction. */
export const writeSourceTransformer = defineTransformer({
  name: "write-source",
  javaClasses: ["org.apache.cocoon.transformation.SourceWritingTransformer"],
  cacheable: false,
  transform(input, step, context) {
    const serializer = step.parameters.serializer || setting(step.declaration.configuration, "serializer") || "xml";
    return rebuild(input, (nodes, out) =>
      expand(nodes, step.parameters.namespaceURI ?? SOURCE_NAMESPACE, out, (instruction) =>
        perform(instruction, instruction.attribute("serializer") ?? serializer, context, out),
      ),
    );
  },
});

async function perform(instruction: XmlNode, serializer: string, context: Context, out: Receiver): Promise<void> {
  refusePosted(instruction);
  const behaviour = instruction.name.local;
  if (!["write", "insert", "delete"].includes(behaviour)) throw fault(instruction, "must be write, insert or delete.");
  const src = partText(instruction, "source");
  if (!src) throw fault(instruction, "needs a source element that names a file.");
  const path = context.writablePath(src);
  const { uri } = context.open(src);
  const result = await (behaviour === "delete" ? remove(path) : write(instruction, path, uri, serializer)).catch(
    (error: NodeJS.ErrnoException): Result => {
      if (!error.syscall && error.code !== "ELOCKED") throw error;
      context.holdsFailure(`"${src}" could not be written`);
      // The system's own message holds the absolute path.
      return { action: "none", message: `unable to ${behaviour} source: ${error.code}` };
    },
  );
  const report = {
    execution: result.action === "none" ? "failed" : "success",
    message: result.message,
    behaviour,
    action: result.action,
    source: behaviour === "delete" ? src : siteUri(uri, context),
    serializer: behaviour === "delete" ? "none" : (result.serializer ?? instruction.attribute("serializer")),
  };
  out.startElement(qname("sourceResult"));
  for (const [name, text] of Object.entries(report)) {
    if (text === undefined) continue;
    out.startElement(qname(name));
    out.text(text);
    out.endElement();
  }
  out.endElement();
}

async function remove(path: string): Promise<Result> {
  if (!existsSync(path)) return { action: "none", message: "unable to delete source: it does not exist" };
  await withLock(path, () => unlink(path));
  return { action: "deleted", message: "source deleted successfully" };
}

async function write(instruction: XmlNode, path: string, uri: string, serializer: string): Promise<Result> {
  const method = methodOf(serializer, instruction);
  return withLock(path, async () => {
    // Not through the context, which may know the file as it was before the lock.
    const bytes = await readIfPresent(path);
    const old = bytes && instruction.name.local === "insert" ? parseXml(bytes, { uri }) : undefined;
    const { tree, message } = await edit(instruction, old);
    if (!tree) return { action: "none", message };
    if (method === "xml" && !isDocument(tree)) {
      return { action: "none", message: "the result would not be a document with one root element" };
    }
    const written = serializeXml(tree, { method });
    const hasDoctype = bytes && old?.facts.doctype && method === "xml";
    await replaceFile(path, hasDoctype ? withDoctypeOf(decodeXml(bytes, uri), decodeXml(written, uri)) : written);
    return { action: bytes ? "overwritten" : "new", message, serializer };
  });
}

/** A file keeps the declarations in its DOCTYPE. */
function withDoctypeOf(old: string, changed: string): Uint8Array {
  return Buffer.from(changed.replace(writtenDoctype(changed) ?? "", () => writtenDoctype(old) ?? ""));
}

function methodOf(serializer: string, instruction: XmlNode): SerializeOptions["method"] {
  const method = (["xhtml", "html", "xml", "text"] as const).find((each) => serializer.toLowerCase().includes(each));
  if (!method)
    throw fault(instruction, `cannot write with the serializer "${serializer}". Use xml, xhtml, html or text.`);
  return method;
}

function isDocument(tree: Tree): boolean {
  const kinds = new XmlNode(tree).children().map((node) => node.kind);
  return !kinds.includes(TEXT) && kinds.filter((kind) => kind === ELEMENT).length === 1;
}
