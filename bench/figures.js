/** By the nearest-rank method, so the result is always one of the samples. */
export function percentile(samples, rank) {
  return samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * rank) / 100) - 1];
}

export function median(samples) {
  return percentile(samples, 50);
}

export function decimal(value, places) {
  return value.toLocaleString("en-US", { minimumFractionDigits: places, maximumFractionDigits: places });
}

export function duration(milliseconds) {
  return `${decimal(milliseconds, milliseconds < 10 ? 2 : 0)} ms`;
}

export function megabytes(bytes) {
  return bytes === undefined ? "not measured: needs Linux" : `${decimal(bytes / 1e6, 0)} MB`;
}
