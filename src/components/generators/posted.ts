import { ImagoError } from "../../base/errors.js";
import type { Context } from "../../pipeline/context.js";
import type { Step } from "../../pipeline/plan.js";
import type { Content } from "../../sources/source.js";
import type { Tree } from "../../engine/xml/tree.js";
import { toTree, type Xml } from "../../engine/xml/xml.js";

/** Stands for a posted document in error messages. */
export const POSTED_URI = "request:body";

const FORM = /^(?:application\/x-www-form-urlencoded|multipart\/form-data)/i;

/** The request's body, if its type is one of `types`; or, of a form, the field or file that `form-name` names. */
export function postedContent(step: Step, { request }: Context, types: RegExp): Content {
  const contentType = request.header("content-type") ?? step.parameters.defaultContentType ?? "";
  if (FORM.test(contentType)) return formField(step, request);
  // Cocoon answers 404 to both.
  const bytes = request.body();
  if (!bytes?.length) throw new ImagoError("IMAGO_NOT_FOUND", "the request has no body. Post the document to read.");
  if (!types.test(contentType)) {
    const message = `a body of the type "${contentType}" cannot be read here. Send the document's own Content-Type.`;
    throw new ImagoError("IMAGO_NOT_FOUND", message);
  }
  return { bytes, contentType };
}

function formField(step: Step, request: Context["request"]): Content {
  const name = step.parameters["form-name"];
  if (!name) {
    throw new ImagoError("IMAGO_COMPONENT", 'a form was posted. Name the field to read in the parameter "form-name".');
  }
  const upload = request.upload(name);
  if (upload) return upload;
  const value = request.parameter(name);
  if (value === undefined) throw new ImagoError("IMAGO_COMPONENT", `the posted form has no field "${name}".`);
  return { bytes: Buffer.from(value), contentType: "text/plain; charset=UTF-8" };
}

/** Marks a document as the client's, so that later steps load nothing that it names. */
export function asPosted(xml: Xml): Tree {
  const tree = toTree(xml);
  tree.facts.posted = true;
  return tree;
}
