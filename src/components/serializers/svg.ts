import type { Sharp } from "sharp";
import { setting } from "../../config/configuration.js";
import { ImagoError, messageOf } from "../../base/errors.js";
import { defineSerializer } from "../../pipeline/component.js";
import type { Step } from "../../pipeline/plan.js";
import { rootElement, type XmlNode } from "../../engine/xml/node.js";
import { SVG_NAMESPACE } from "../../engine/xml/serialize/html-vocabulary.js";
import type { Tree } from "../../engine/xml/tree.js";
import { toTree } from "../../engine/xml/xml.js";
import { originOf } from "./references.js";
import { Inliner } from "./svg-references.js";
import { PIXELS_PER_INCH, sizeAttributes } from "./svg-size.js";

const FORMATS = new Map<string, "png" | "jpeg" | "tiff">([
  ["image/png", "png"],
  ["image/jpeg", "jpeg"],
  ["image/jpg", "jpeg"],
  ["image/tiff", "tiff"],
]);

const PIXELS_PER_MM = PIXELS_PER_INCH / 25.4;
/** By itself sharp writes a TIFF as lossy JPEG, without transparency, at one pixel a millimetre. */
const TIFF_OPTIONS = { compression: "lzw", xres: PIXELS_PER_MM, yres: PIXELS_PER_MM };

/** Draws SVG as the kind of image that the mime-type names. */
export const svgSerializer = defineSerializer({
  name: "svg",
  javaClasses: ["org.apache.cocoon.serialization.SVGSerializer"],
  async serialize(input, step, context) {
    const contentType = step.mimeType ?? "image/png";
    const format = FORMATS.get(contentType.toLowerCase());
    if (format === undefined) {
      const known = [...FORMATS.keys()].join(", ");
      throw new ImagoError("IMAGO_SERIALIZE", `SVG cannot be drawn as ${contentType}. Use one of ${known}.`);
    }
    const root = svgRoot(toTree(input));
    const size = sizeAttributes(root, {
      width: positiveHint(step, "width"),
      height: positiveHint(step, "height"),
      maxWidth: positiveHint(step, "max_width"),
      maxHeight: positiveHint(step, "max_height"),
    });
    const origin = originOf(root.tree, step.parameters.documentUrl ?? root.tree.entityUri(root.index));
    const svg = await new Inliner(context).document(root, origin, size);
    const quality = Math.ceil(Math.min(positiveHint(step, "quality") ?? 0.75, 1) * 100);
    const { default: sharp } = await import("sharp");
    try {
      // The drawing has passed Imago's limits. The renderer's would refuse 10 MB of path or embedded picture.
      const image = sharp(svg, { density: PIXELS_PER_INCH, limitInputPixels: false, unlimited: true });
      const options = { png: {}, jpeg: { quality }, tiff: TIFF_OPTIONS }[format];
      const encoded = withBackground(image, step, format === "jpeg").toFormat(format, options);
      return { body: await encoded.toBuffer(), contentType };
    } catch (error) {
      throw new ImagoError("IMAGO_SERIALIZE", `the SVG cannot be drawn: ${messageOf(error)}`, step.location);
    }
  },
});

function svgRoot(tree: Tree): XmlNode {
  const root = rootElement(tree);
  if (root?.name.local === "svg" && [SVG_NAMESPACE, ""].includes(root.name.uri)) return root;
  const found = root ? `<${root.name.lexical}> in the namespace "${root.name.uri}"` : "no element";
  throw new ImagoError("IMAGO_SERIALIZE", `an image is drawn from an <svg> document, but the pipeline gave ${found}.`);
}

function withBackground(image: Sharp, step: Step, isOpaque: boolean): Sharp {
  const colour = hint(step, "background_color") ?? (isOpaque ? "white" : undefined);
  return colour === undefined ? image : image.flatten({ background: colour.replace(/^[\da-f]{6}$/i, "#$&") });
}

/** Cocoon takes the names of Batik's hints in either case. */
function hint(step: Step, name: string): string | undefined {
  const { configuration } = step.declaration;
  return step.parameters[name] || setting(configuration, name) || setting(configuration, name.toUpperCase());
}

function positiveHint(step: Step, name: string): number | undefined {
  const text = hint(step, name);
  if (text === undefined) return undefined;
  const number = Number(text);
  if (number > 0 && Number.isFinite(number)) return number;
  throw new ImagoError("IMAGO_SERIALIZE", `the parameter ${name} must be a number above 0, not "${text}".`);
}
