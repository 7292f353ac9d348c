import { lookup } from "mime-types";
import { currentLimits } from "../../base/limits.js";
import { defineGenerator } from "../../pipeline/component.js";
import { headOf } from "../../sources/file-source.js";
import { type Details, type Entry, listFolder } from "./listing.js";
import type { Attributes } from "./vocabulary.js";

/** One file that is too large to read must not fail the listing, and its size stands near its start. */
const HEAD_BYTES = 1 << 20;

/** Lists a folder, with the size of each JPEG and GIF picture and the comment of a JPEG. */
export const imageDirectoryGenerator = defineGenerator({
  name: "imagedirectory",
  javaClasses: ["org.apache.cocoon.generation.ImageDirectoryGenerator"],
  generate: (step, context) => listFolder(step, context, describePicture),
});

function describePicture({ source, facts }: Entry): Details | undefined {
  // The content decides, but a film or an archive is not worth reading.
  const type = lookup(facts.name);
  if (type && !type.startsWith("image/")) return undefined;
  const bytes = facts.size > currentLimits()["document-size"] ? headOf(facts, HEAD_BYTES) : source.contentNow().bytes;
  const data = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (data.length < 10) return undefined;
  if (data.readUInt16BE(0) === START_OF_JPEG) return { attributes: jpegAttributes(data) };
  if (data.toString("latin1", 0, 4) !== "GIF8") return undefined;
  return { attributes: { width: data.readUInt16LE(6), height: data.readUInt16LE(8) } };
}

// ITU T.81, table B.1.
const START_OF_JPEG = 0xffd8;
const MARKER = 0xff;
const START_OF_SCAN = 0xda;
const COMMENT = 0xfe;
const EXIF = 0xe1;
const ORIENTATION = 0x0112;
const STARTS_OF_FRAME = [0xc0, 0xc1, 0xc2, 0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf];

/** Walks the segments before the first scan (T.81, B.2). sharp does not give a JPEG's comment. */
function jpegAttributes(data: Buffer): Attributes {
  let size: Attributes = {};
  let comment: string | undefined;
  let isSideways = false;
  let at = 2;
  while (at + 4 <= data.length && data[at] === MARKER && data[at + 1] !== START_OF_SCAN) {
    const kind = data[at + 1];
    if (kind === MARKER) {
      at++;
      continue;
    }
    const end = at + 2 + data.readUInt16BE(at + 2);
    const segment = data.subarray(at + 4, end);
    if (kind === COMMENT) comment ??= segment.toString("latin1").replaceAll("\0", "");
    if (kind === EXIF && segment.toString("latin1", 0, 4) === "Exif") isSideways = liesSideways(segment.subarray(6));
    if (STARTS_OF_FRAME.includes(kind) && segment.length >= 5) {
      size = { width: segment.readUInt16BE(3), height: segment.readUInt16BE(1) };
    }
    at = end;
  }
  return { ...(isSideways ? { width: size.height, height: size.width } : size), comment };
}

/** Whether browsers and the image reader give the picture a quarter turn (TIFF 6.0, section 2 and Orientation). */
function liesSideways(tiff: Buffer): boolean {
  if (tiff.length < 8) return false;
  const view = new DataView(tiff.buffer, tiff.byteOffset, tiff.length);
  const isLittleEndian = tiff[0] === 0x49;
  const short = (at: number): number => (at + 2 <= tiff.length ? view.getUint16(at, isLittleEndian) : 0);
  const directory = view.getUint32(4, isLittleEndian);
  for (let index = 0; index < short(directory); index++) {
    const entry = directory + 2 + 12 * index;
    if (short(entry) === ORIENTATION) return short(entry + 8) >= 5;
  }
  return false;
}
