/** A count fit for LIMIT, which must be an integer of 64 bits. SQLite takes a negative one for none. */
export function bounded(count: number): number {
  return Math.min(Math.max(Math.ceil(count), 0), Number.MAX_SAFE_INTEGER);
}
