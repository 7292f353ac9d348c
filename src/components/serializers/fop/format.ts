import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ImagoError } from "../../../base/errors.js";
import type { Context } from "../../../pipeline/context.js";
import { rootElement } from "../../../engine/xml/node.js";
import type { Tree } from "../../../engine/xml/tree.js";
import { originOf } from "../references.js";
import { Copies } from "./copies.js";
import { withBookmarks } from "./outlines.js";
import { runFop } from "./process.js";
import { readUserConfig } from "./user-config.js";
import { FO_NAMESPACE } from "./vocabulary.js";

/** FOP's name for each type's format. */
const FORMATS = new Map([
  ["application/pdf", "application/pdf"],
  ["application/postscript", "application/postscript"],
  ["application/vnd.hp-pcl", "application/x-pcl"],
  ["application/x-pcl", "application/x-pcl"],
  ["application/rtf", "application/rtf"],
  ["application/msword", "application/rtf"],
  ["text/rtf", "application/rtf"],
  ["text/plain", "text/plain"],
]);

interface FormatOptions {
  /** The default is PDF. */
  readonly mimeType?: string;
  /** The default is IMAGO_FOP, or else `fop` on PATH. */
  readonly program?: string;
  /** The URI of a configuration file of FOP, for its fonts and base. */
  readonly userConfig?: string;
  /** Of relative references. The default is the configuration's, or else the sitemap. */
  readonly base?: string;
}

/** Formats an XSL-FO document. FOP works in a folder of copies, all of which have come through the context. */
export async function formatFo(tree: Tree, context: Context, options: FormatOptions = {}): Promise<Uint8Array> {
  const format = formatOf(options.mimeType ?? "application/pdf");
  const root = rootElement(tree);
  if (root?.name.uri !== FO_NAMESPACE || root.name.local !== "root") {
    const found = root ? `<${root.name.lexical}> in the namespace "${root.name.uri}"` : "no element";
    throw new ImagoError("IMAGO_SERIALIZE", `FOP formats an <fo:root> document, but the pipeline gave ${found}.`);
  }
  const folder = await mkdtemp(join(tmpdir(), "imago-fop-"));
  try {
    const copies = new Copies(folder, context);
    const { configuration, base } = await readUserConfig(options.userConfig, format, copies, context);
    const origin = originOf(tree, options.base ?? base);
    await writeFile(join(folder, "fop.xconf"), configuration);
    await writeFile(join(folder, "document.fo"), await copies.document(withBookmarks(root), origin));
    // -r relaxes validation, for FO that was written for FOP 0.20.
    const command = ["-r", "-c", "fop.xconf", "-fo", "document.fo", "-out", format, "result"];
    await runFop(options.program || process.env.IMAGO_FOP || "fop", command, copies, context);
    return await readFile(join(folder, "result"));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function formatOf(mimeType: string): string {
  const format = FORMATS.get(mimeType.split(";")[0].trim().toLowerCase());
  if (format) return format;
  const known = [...FORMATS.keys()].join(", ");
  throw new ImagoError("IMAGO_SERIALIZE", `XSL-FO cannot be formatted as ${mimeType}. Use one of ${known}.`);
}
