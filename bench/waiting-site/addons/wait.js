import { setTimeout as sleep } from "node:timers/promises";

export default {
  name: "wait",
  types: [{ namespace: "urn:imago:bench" }],
  validate: () => [],
  toolchains: {
    wait: {
      description: "Waits 50 ms, and writes a page of 10 KB.",
      async run(job) {
        await sleep(50);
        await job.write("index.html", "<p>Waited.</p>".padEnd(10_000));
      },
    },
  },
};
