/** How many entries at the start of a sorted list are low. */
export function countLow<Entry>(sorted: readonly Entry[], isLow: (entry: Entry) => boolean): number {
  let start = 0;
  let end = sorted.length;
  while (start < end) {
    const middle = (start + end) >>> 1;
    if (isLow(sorted[middle])) start = middle + 1;
    else end = middle;
  }
  return start;
}
