import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { open } from "./client.js";
import { DOCUMENTS } from "./inputs.js";
import { aggregate } from "./visits.js";

async function drop(visitor, path, options, untilTheMoment) {
  const request = open(visitor.anyServer(), path, { agent: false, ...options });
  // The hang-up is our own.
  request.on("error", () => {});
  await untilTheMoment(request);
  if (visitor.dice.below(2)) request.socket?.resetAndDestroy();
  request.destroy();
}

/** Connections that a client gives up, by the moment at which it does. */
export const DROPS = {
  "while the request is sent": (visitor) =>
    drop(visitor, "posted", { method: "POST", headers: { "content-type": "text/xml" } }, async (request) => {
      await new Promise((sent) => request.write(`<page>${"<p>Posted.</p>".repeat(5000)}`, sent));
      await setTimeout(10);
    }),
  "while the page renders": (visitor) =>
    drop(visitor, `fate/slow?token=${visitor.dice.token()}`, {}, async (request) => {
      await once(request.end(), "finish");
      await setTimeout(30);
    }),
  "while the page is sent": (visitor) =>
    drop(visitor, "large.bin", {}, async (request) => {
      await once(request.end(), "response");
      await setTimeout(10);
    }),
};

/** The bystanders want the part that the doomed thread is about to make anew, and must get their pages. */
async function kill(visitor, fate, code) {
  const part = visitor.dice.pick(DOCUMENTS);
  await visitor.inputs.edit(part);
  const doomed = visitor.failure(`doomed/${part}/${fate}`, 503, code);
  const outcomes = await Promise.allSettled([doomed, aggregate(visitor, part), aggregate(visitor, part)]);
  const failed = outcomes.find(({ status }) => status === "rejected");
  if (failed) throw failed.reason;
}

/** Pages that cost their render thread its life, by the cause. */
export const KILLS = {
  "by a site's component": (visitor) => kill(visitor, "exit", "IMAGO_THREAD_LOST"),
  "by the memory limit": (visitor) => kill(visitor, "hoard", "IMAGO_OUT_OF_MEMORY"),
  "by the deadline": (visitor) => kill(visitor, "spin", "IMAGO_TIMEOUT"),
};
