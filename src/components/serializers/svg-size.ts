import { ImagoError } from "../../base/errors.js";
import type { XmlNode } from "../../engine/xml/node.js";
import { checkPixels } from "../picture-limit.js";

export const PIXELS_PER_INCH = 96;
/** sharp enlarges a drawing by its density over 72, so the root's size is given that much smaller. */
const SHRINK = 72 / PIXELS_PER_INCH;
/** What a missing or percentage size refers to. */
const VIEWPORT = 400;

const PIXELS_PER_UNIT = new Map([
  ["", 1],
  ["px", 1],
  ["in", PIXELS_PER_INCH],
  ["cm", PIXELS_PER_INCH / 2.54],
  ["mm", PIXELS_PER_INCH / 25.4],
  ["pt", PIXELS_PER_INCH / 72],
  ["pc", PIXELS_PER_INCH / 6],
  ["em", 12],
  ["ex", 6],
  ["%", VIEWPORT / 100],
]);

interface SizeHints {
  readonly width?: number;
  readonly height?: number;
  readonly maxWidth?: number;
  readonly maxHeight?: number;
}

/** The attributes that make the root come out at the wanted size in pixels. One side alone keeps the proportions. */
export function sizeAttributes(root: XmlNode, hints: SizeHints): Record<string, string> {
  const ownWidth = pixels(root, "width");
  const ownHeight = pixels(root, "height");
  const width = hints.width ?? (ownWidth * (hints.height ?? ownHeight)) / ownHeight;
  const height = hints.height ?? (ownHeight * width) / ownWidth;
  const scale = Math.min(1, (hints.maxWidth ?? width) / width, (hints.maxHeight ?? height) / height);
  const [across, down] = [width, height].map((length) => Math.max(1, Math.round(length * scale)));
  checkPixels("the drawing", { width: across, height: down });
  return {
    width: String(across * SHRINK),
    height: String(down * SHRINK),
    viewBox: root.attribute("viewBox") || `0 0 ${ownWidth} ${ownHeight}`,
  };
}

function pixels(root: XmlNode, side: string): number {
  const text = root.attribute(side)?.trim() || "100%";
  const unit = /[a-z%]*$/i.exec(text)?.[0] ?? "";
  const length = Number(text.slice(0, text.length - unit.length)) * (PIXELS_PER_UNIT.get(unit.toLowerCase()) ?? 0);
  if (length > 0 && Number.isFinite(length)) return length;
  throw new ImagoError("IMAGO_SERIALIZE", `the ${side} of <svg> is "${text}". Give a length above 0, such as 120.`);
}
