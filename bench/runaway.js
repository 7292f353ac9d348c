import { decimal, duration, median, percentile } from "./figures.js";
import { withImago } from "./server.js";
import { documentPage } from "./site.js";

const CACHED_PAGE = documentPage("cached", "20k");
const SHORT_SPIN = { path: "spin/1.xml", holds: "<finished" };
/** 2 to the power of 100 template calls. */
const ENDLESS_SPIN = "spin/100.xml";
/** The deadline also holds for the first pages, which compile their stylesheets. */
const LEAST_DEADLINE_SECONDS = 5;

/** Asks for a cached page, one request after another, from the start of an endless stylesheet until its 503. */
export function measureRunaway(run) {
  const deadline = Math.max(run.seconds, LEAST_DEADLINE_SECONDS);
  return withImago(run, (server) => latencyBesideRunaway(server, deadline), ["--timeout", String(deadline)]);
}

async function latencyBesideRunaway(server, deadline) {
  await server.check(CACHED_PAGE);
  await server.check(SHORT_SPIN);

  let spinning = true;
  const latencies = [];
  const probe = async () => {
    while (spinning) latencies.push(await server.check(CACHED_PAGE));
  };
  const spin = server.request(ENDLESS_SPIN).finally(() => {
    spinning = false;
  });
  const [{ status, milliseconds }] = await Promise.all([spin, probe()]);
  if (status !== 503 || milliseconds < 0.9 * 1000 * deadline) {
    const outcome = `status ${status} after ${duration(milliseconds)}`;
    throw new Error(`The endless stylesheet should end with status 503 after ${deadline} s, but gave ${outcome}.`);
  }

  return [
    ["Cached page, median", duration(median(latencies))],
    ["Cached page, 99th percentile", duration(percentile(latencies, 99))],
    [`Cached page, slowest of ${decimal(latencies.length, 0)}`, duration(percentile(latencies, 100))],
    [`Endless page's 503, with a deadline of ${deadline} s`, duration(milliseconds)],
  ];
}
