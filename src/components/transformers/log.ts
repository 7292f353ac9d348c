import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { flag } from "../../config/configuration.js";
import { ImagoError, messageOf } from "../../base/errors.js";
import { defineTransformer } from "../../pipeline/component.js";
import type { QName } from "../../engine/xml/names.js";
import type { Tree } from "../../engine/xml/tree.js";
import { writeXml } from "../../engine/xml/xml.js";

/** Passes the document on, and writes its events to `logfile` or else to the server's log. */
export const logTransformer = defineTransformer({
  name: "log",
  javaClasses: ["org.apache.cocoon.transformation.LogTransformer"],
  cacheable: false,
  async transform(input, step, context) {
    const { logfile, append } = step.parameters;
    const lines = eventLines(input);
    if (!logfile) {
      for (const line of lines) context.log.info(line);
      return input;
    }
    const path = context.writablePath(logfile);
    const text = `[setup] ${new Date().toISOString()}\n${lines.join("\n")}\n`;
    try {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, text, { flag: flag(append) ? "a" : "w" });
    } catch (error) {
      const message = `the logfile "${logfile}" cannot be written: ${messageOf(error)}`;
      throw new ImagoError("IMAGO_COMPONENT", message, step.location);
    }
    return input;
  },
});

/** One line an event, under its SAX name. Line ends in the document are escaped, so that text cannot pose as an event. */
function eventLines(tree: Tree): string[] {
  const lines = ["[startDocument]"];
  const open: string[] = [];
  const add = (event: string, detail: string): void => {
    lines.push(`[${event}] ${detail.replaceAll("\n", "\\n").replaceAll("\r", "\\r")}`);
  };
  writeXml(tree, {
    doctype: ({ name, publicId = "", systemId = "" }) =>
      add("startDTD", `name=${name},publicId=${publicId},systemId=${systemId}`),
    startElement(name) {
      open.push(describe(name));
      add("startElement", describe(name));
    },
    attribute: (name, value) => add("attribute", `${describe(name)},value=${value}`),
    endElement: () => add("endElement", open.pop() ?? ""),
    text: (value) => add("characters", value),
    rawText: (value) => add("characters", value),
    comment: (value) => add("comment", value),
    processingInstruction: (target, value) => add("processingInstruction", `target=${target},data=${value}`),
  });
  lines.push("[endDocument]");
  return lines;
}

function describe(name: QName): string {
  return `uri=${name.uri},local=${name.local},raw=${name.lexical}`;
}
