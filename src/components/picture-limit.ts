import type { Location } from "../errors.js";
import { currentLimits, pastLimit } from "../limits.js";

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Call before a picture is decoded or drawn: libvips and librsvg take their memory outside the thread's limit. */
export function checkPixels(what: string, { width, height }: Size, location?: Location): void {
  const limits = currentLimits();
  if (width * height <= limits["image-pixels"]) return;
  throw pastLimit("image-pixels", limits, `${what}, of ${width} × ${height},`, { location });
}
