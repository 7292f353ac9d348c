import type { Location } from "../base/errors.js";
import { currentLimits, pastLimit } from "../base/limits.js";

export interface Size {
  readonly width: number;
  readonly height: number;
}

/**
 * How sharp opens a picture. Cameras and old programs write files that libvips warns of, and that every browser shows.
 * `checkPixels` takes the place of sharp's own limit.
 */
export const PICTURE_INPUT = { autoOrient: true, failOn: "error", limitInputPixels: false } as const;

/** Call before a picture is decoded or drawn: libvips and librsvg take their memory outside the thread's limit. */
export function checkPixels(what: string, { width, height }: Size, location?: Location): void {
  const limits = currentLimits();
  if (width * height <= limits["image-pixels"]) return;
  throw pastLimit("image-pixels", limits, `${what}, of ${width} × ${height},`, { location });
}
