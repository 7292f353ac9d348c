import type { Matrix3x3, Sharp } from "sharp";
import { flag } from "../../config/configuration.js";
import { ImagoError, messageOf } from "../../base/errors.js";
import { defineReader } from "../../pipeline/component.js";
import type { Step } from "../../pipeline/plan.js";
import { checkPixels, PICTURE_INPUT } from "../picture-limit.js";
import { badParameter, numberParameter } from "../step-parameters.js";
import { asksForSize, scaledSize } from "./image-size.js";
import { resourceReader, setResourceHeaders } from "./resource.js";

const DEFAULT_QUALITY = 0.9;
/** By the step's mime-type. Any other gives JPEG. */
const FORMATS = new Map<string | undefined, "png" | "gif" | "webp">([
  ["image/png", "png"],
  ["image/gif", "gif"],
  ["image/webp", "webp"],
]);
const CHANNELS = ["Red", "Green", "Blue"];
/** ITU-R BT.709. */
const LUMINANCE: Matrix3x3[0] = [0.2126, 0.7152, 0.0722];

interface Colouring {
  readonly isGrey: boolean;
  readonly scales: number[];
  readonly offsets: number[];
}

/** Sends the picture at `src` scaled or recoloured. With nothing to change, it is the resource reader. */
export const imageReader = defineReader({
  name: "image",
  javaClasses: ["org.apache.cocoon.reading.ImageReader"],
  async read(step, context, instance) {
    const colouring = colouringOf(step);
    const quality = numberParameter(step, "quality") ?? DEFAULT_QUALITY;
    if (quality < 0 || quality > 1) throw badParameter(step, "quality", `must be from 0 to 1, not ${quality}.`);
    if (!asksForSize(step) && !colouring && quality === DEFAULT_QUALITY) {
      return resourceReader.read(step, context, instance);
    }
    setResourceHeaders(step, context);
    const source = context.open(step.src);
    const { bytes } = await source.content();
    const { default: sharp } = await import("sharp");
    try {
      const header = await sharp(bytes, PICTURE_INPUT).metadata();
      if (header.format === "svg") throw new Error("it is SVG, which the svg2jpeg serializer draws");
      const format = FORMATS.get(step.mimeType?.toLowerCase()) ?? "jpeg";
      const frames = format === "gif" || format === "webp" ? (header.pages ?? 1) : 1;
      const original = header.autoOrient;
      checkPixels("the picture", { ...original, height: original.height * frames }, { uri: source.uri });
      const size = scaledSize(step, original);
      checkPixels("the picture that is asked for", { ...size, height: size.height * frames });
      const image = sharp(bytes, { ...PICTURE_INPUT, pages: frames }).resize({ ...size, fit: "fill" });
      if (format === "jpeg") image.flatten({ background: "white" });
      if (colouring) recolour(image, colouring);
      // To sharp, a PNG with a quality is one with few colours.
      const options = format === "png" ? {} : { quality: Math.max(1, Math.round(quality * 100)) };
      const encoded = await image.toFormat(format, options).toBuffer();
      return { body: encoded, contentType: step.mimeType || "image/jpeg" };
    } catch (error) {
      if (error instanceof ImagoError) throw error;
      const message = `the file cannot be read as a picture: ${messageOf(error)}`;
      throw new ImagoError("IMAGO_BAD_SOURCE", message, { uri: source.uri });
    }
  },
});

/** Undefined if the colours stay as they are. */
function colouringOf(step: Step): Colouring | undefined {
  const isGrey = flag(step.parameters.grayscale);
  // To Cocoon, a scale of -1 is none.
  const scales = CHANNELS.map((channel) => numberParameter(step, `scale${channel}`) ?? -1);
  const offsets = CHANNELS.map((channel) => numberParameter(step, `offset${channel}`) ?? 0);
  if (!isGrey && scales.every((scale) => scale === -1) && offsets.every((offset) => offset === 0)) return undefined;
  return { isGrey, scales: scales.map((scale) => (scale === -1 ? 1 : scale)), offsets };
}

/** By a matrix, which leaves a grey picture three channels to tint. */
function recolour(image: Sharp, { isGrey, scales, offsets }: Colouring): void {
  const unchanged: Matrix3x3 = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ];
  image.recomb(isGrey ? [LUMINANCE, LUMINANCE, LUMINANCE] : unchanged).linear(scales, offsets);
}
