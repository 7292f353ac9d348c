import { LRUCache } from "lru-cache";

/** Large enough to be sent from the disk, and to fill a connection's buffers. */
export const LEAST_BYTES = 6 << 20;

const versions = new LRUCache({
  max: 3,
  // The period is no power of two, so a block in the wrong place shows. Versions differ in length too.
  memoMethod: (version) =>
    Buffer.alloc(LEAST_BYTES + (version % 3) * 1000, `${Number(version)} is the version of this file.\n`),
});

export function largeFile(version) {
  return versions.memo(version);
}

/** Throws unless the response is one permitted version of the file, or the range of it that was asked for. */
export function checkLargeFile({ headers, body }, { oldest, newest }, range) {
  for (let version = oldest; version <= newest; version++) {
    const whole = largeFile(version);
    const wanted = range ? whole.subarray(range.start, range.end + 1) : whole;
    const contentRange = range && `bytes ${range.start}-${range.end}/${whole.length}`;
    if (body.equals(wanted) && headers["content-range"] === contentRange) return;
  }
  const found = `${body.length} bytes (${headers["content-range"] ?? "whole"}) from "${body.subarray(0, 40).toString().trim()}"`;
  throw new Error(`/large.bin: ${found} are not of version ${oldest} to ${newest}`);
}
