import type { FastifyReply } from "fastify";
import { lookup } from "mime-types";
import { ImagoError } from "../../base/errors.js";
import { inSandbox, POLICY } from "../messages.js";
import type { Call, PathValues } from "./operation.js";

/**
 * With no script, form or frame, a page can only link and load, and no GET changes anything. It keeps its origin
 * because a browser would otherwise ask for its images and stylesheets without the SameSite cookie.
 */
const SANDBOX = [
  "sandbox allow-same-origin allow-downloads",
  POLICY,
  "img-src 'self' data:",
  "font-src 'self' data:",
  "media-src 'self'",
  "style-src 'self' 'unsafe-inline'",
].join("; ");

/** Sends one file of a publication's last good output. */
export async function sendOutput({ reply, publishing, id, path }: Call & PathValues): Promise<FastifyReply> {
  const output = await (await publishing.existingQueue())?.output(id, path);
  if (!output) {
    throw new ImagoError("IMAGO_NOT_FOUND", `The publication "${id}" has no output "${path}". Its state lists them.`);
  }
  // With no charset, a page's own declaration of its encoding holds.
  return inSandbox(reply, SANDBOX)
    .type(lookup(path) || "application/octet-stream")
    .header("content-length", output.size)
    .send(output.stream);
}
