import { ImagoError } from "../../base/errors.js";
import { checkOutputSize } from "../../base/limits.js";
import { refusePosted } from "../../pipeline/posted.js";
import { defineSerializer, type Serializer } from "../../pipeline/component.js";
import type { Context } from "../../pipeline/context.js";
import type { Declaration, Step } from "../../pipeline/plan.js";
import { chargeGrowth } from "../../engine/xml/budget.js";
import type { QName } from "../../engine/xml/names.js";
import { Namespaces } from "../../engine/xml/namespaces.js";
import { rootElement, type XmlNode } from "../../engine/xml/node.js";
import { Relay } from "../../engine/xml/relay.js";
import { toTree } from "../../engine/xml/xml.js";

const ZIP_NAMESPACE = "http://apache.org/cocoon/zip-archive/1.0";
/** The limits of the format. Entries that are no file get its first day, so equal input gives equal bytes. */
const MOST_ENTRIES = 0xffff;
const FIRST_DAY = new Date(1980, 0, 1, 12).getTime();
const LAST_DAY = new Date(2099, 11, 31).getTime();

type FindSerializer = (declaration: Declaration) => Serializer | undefined;

interface Entry {
  readonly bytes: Uint8Array;
  readonly modified?: number;
}

/** Packs the sources and inline documents that a zip:archive lists. */
export function zipSerializer(find: FindSerializer): Serializer {
  return defineSerializer({
    name: "zip",
    javaClasses: ["org.apache.cocoon.serialization.ZipArchiveSerializer"],
    nests: true,
    async serialize(input, step, context) {
      const { Zip, ZipDeflate } = await import("fflate");
      const chunks: Uint8Array[] = [];
      let size = 0;
      const archive = new Zip((error, chunk) => {
        if (error) throw error;
        checkOutputSize(size + chunk.length);
        chargeGrowth(size, size + chunk.length);
        size += chunk.length;
        chunks.push(chunk);
      });
      for (const [name, element] of entriesByName(expected(rootElement(toTree(input)), "archive"))) {
        const { bytes, modified = FIRST_DAY } = await readEntry(element, step, context, find);
        const file = new ZipDeflate(name);
        file.mtime = Math.min(Math.max(modified, FIRST_DAY), LAST_DAY);
        archive.add(file);
        file.push(bytes, true);
      }
      archive.end();
      return { body: new Uint8Array(Buffer.concat(chunks)), contentType: step.mimeType ?? "application/zip" };
    },
  });
}

function expected(element: XmlNode | undefined, local: string): XmlNode {
  if (element?.name.uri === ZIP_NAMESPACE && element.name.local === local) return element;
  const found = element ? `<${element.name.lexical}>` : "no element";
  throw new ImagoError("IMAGO_SERIALIZE", `expected <${local}> in the namespace ${ZIP_NAMESPACE}, but found ${found}.`);
}

function entriesByName(archive: XmlNode): Map<string, XmlNode> {
  const entries = new Map<string, XmlNode>();
  for (const element of archive.elements()) {
    const name = expected(element, "entry").attribute("name")?.replaceAll("\\", "/");
    if (!name) throw badEntry(element, "has no name. Give it a name attribute.");
    if (/^\/|^[a-z]:|(?:^|\/)\.\.(?:\/|$)/i.test(name)) {
      throw badEntry(element, 'would be unpacked outside its folder. Use a relative name without "..".');
    }
    if (entries.has(name)) throw badEntry(element, "occurs twice. Give each entry its own name.");
    if (entries.size === MOST_ENTRIES) throw badEntry(element, `is past the ${MOST_ENTRIES} that an archive holds.`);
    entries.set(name, element);
  }
  return entries;
}

async function readEntry(entry: XmlNode, step: Step, context: Context, find: FindSerializer): Promise<Entry> {
  const src = entry.attribute("src");
  if ((src === undefined) === (entry.attribute("serializer") === undefined)) {
    throw badEntry(entry, "needs either a src or a serializer attribute, and not both.");
  }
  if (src === undefined) return { bytes: await serializeEntry(entry, step, context, find) };
  refusePosted(entry);
  const source = context.open(src);
  return { bytes: (await source.content()).bytes, modified: source.file()?.modified };
}

async function serializeEntry(entry: XmlNode, step: Step, context: Context, find: FindSerializer): Promise<Uint8Array> {
  const name = entry.attribute("serializer") ?? "";
  const declaration = step.serializers && Object.hasOwn(step.serializers, name) ? step.serializers[name] : undefined;
  if (!declaration) throw badEntry(entry, `names the serializer "${name}", which the sitemap does not declare.`);
  const serializer = find(declaration);
  if (!serializer) throw badEntry(entry, `needs ${declaration.className}, for which Imago has no counterpart.`);
  const [root, ...others] = entry.elements();
  if (!root || others.length > 0) throw badEntry(entry, "must hold exactly one element, the root of its document.");

  const document = toTree((out) => root.copyTo(new WithoutZipNamespace(out)), entry.tree.facts.uri);
  const { posted, postedNamespaces } = entry.tree.facts;
  Object.assign(document.facts, { posted, postedNamespaces });
  const { configuration } = declaration;
  const own = {
    ...step,
    declaration,
    parameters: Object.create(null),
    mimeType: configuration.attributes["mime-type"],
  };
  const { body } = await serializer.serialize(document, own, context, await serializer.create?.(configuration));
  if (body instanceof Uint8Array) return body;
  throw badEntry(entry, `names the serializer "${name}", whose output cannot be packed.`);
}

function badEntry(entry: XmlNode, fault: string): ImagoError {
  return new ImagoError("IMAGO_SERIALIZE", `the zip entry "${entry.attribute("name") ?? ""}" ${fault}`);
}

class WithoutZipNamespace extends Relay {
  override startElement(name: QName, namespaces = Namespaces.NONE): void {
    let kept = Namespaces.NONE;
    for (const [prefix, uri] of namespaces.bindings) if (uri !== ZIP_NAMESPACE) kept = kept.bind(prefix, uri);
    super.startElement(name, kept);
  }
}
