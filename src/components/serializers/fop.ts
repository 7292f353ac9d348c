import { setting } from "../../config/configuration.js";
import { defineSerializer } from "../../pipeline/component.js";
import { toTree } from "../../engine/xml/xml.js";

const RTF_CLASS = "org.apache.cocoon.serialization.RTFSerializer";

/** Formats XSL-FO with Apache FOP, as the kind of document that the mime-type names. */
export const fopSerializer = defineSerializer({
  name: "fop",
  javaClasses: [
    "org.apache.cocoon.serialization.FOPSerializer",
    "org.apache.cocoon.blocks.fop.FOPNGSerializer",
    RTF_CLASS,
  ],
  async serialize(input, step, context) {
    const { configuration, className } = step.declaration;
    const ownType = className === RTF_CLASS ? "application/rtf" : configuration.attributes["mime-type"];
    const { formatFo } = await import("./fop/format.js");
    // As in Cocoon, the declaration decides the format; map:serialize may send it under another type.
    const mimeType = ownType ?? step.mimeType ?? "application/pdf";
    const body = await formatFo(toTree(input), context, {
      mimeType,
      program: setting(configuration, "fop"),
      userConfig: setting(configuration, "user-config"),
    });
    return { body, contentType: step.mimeType ?? mimeType };
  },
});
