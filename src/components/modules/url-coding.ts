import { decodeText, encodeText, encodingExists } from "../../engine/xml/charsets.js";
import { type Configuration, setting } from "../../config/configuration.js";
import { ImagoError } from "../../base/errors.js";
import { defineModule } from "./define.js";

/** Encodes as a form does, and as Java's URLEncoder does: a space becomes a plus sign. */
export function urlEncode(text: string, encoding = "utf-8"): string {
  const escape = (run: string): string => encodeText(run, encoding).toString("hex").toUpperCase().replace(/../g, "%$&");
  return text.replace(/[^\w.* -]+/g, escape).replaceAll(" ", "+");
}

export const urlEncodeModule = defineModule("url-encode", ["URLEncodeModule"], (text, _context, configuration) =>
  urlEncode(text, encodingOf(configuration)),
);

/** A percent sign that starts no escape stands for itself. */
export const urlDecodeModule = defineModule("url-decode", ["URLDecodeModule"], (text, _context, configuration) => {
  const encoding = encodingOf(configuration);
  const decode = (run: string): string => decodeText(Buffer.from(run.replaceAll("%", ""), "hex"), encoding);
  return text.replaceAll("+", " ").replace(/(?:%[0-9a-f]{2})+/gi, decode);
});

function encodingOf(configuration: Configuration): string {
  const encoding = setting(configuration, "encoding") || "utf-8";
  const message = `the input module "${configuration.attributes.name}" names the unknown encoding "${encoding}".`;
  if (!encodingExists(encoding)) throw new ImagoError("IMAGO_CONFIGURATION", message);
  return encoding;
}
