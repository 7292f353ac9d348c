import type { Command } from "commander";
import { collect } from "../site-flags.js";

export interface TransformFlags {
  readonly out?: string;
  readonly param?: string[];
  readonly template?: string;
  readonly mode?: string;
  readonly assert?: boolean;
  readonly catalog?: string[];
}

export function declareTransform(command: Command): void {
  command
    .description("apply an XSLT stylesheet to documents, without a site")
    .argument("<stylesheet>", "the stylesheet; - is standard input")
    .argument("[documents...]", "the documents; - is standard input (default: start at xsl:initial-template)")
    .option("-o, --out <file|folder>", "where to write (default: standard output)")
    .option("--param <name=value>", "a parameter of the stylesheet, static or not; repeatable", collect)
    .option("--template <name>", "the template to call first")
    .option("--mode <name>", "the mode to start in")
    .option("--assert", "check xsl:assert")
    .option("--catalog <file>", "a catalog to ask before XML_CATALOG_FILES or /etc/xml/catalog; repeatable", collect)
    .action(async (stylesheet: string, documents: string[], flags: TransformFlags) => {
      const { transform } = await import("./command.js");
      if (!(await transform(stylesheet, documents, flags))) process.exitCode = 1;
    });
}
