import { setTimeout } from "node:timers/promises";

const FATES = {
  slow: () => setTimeout(100),
  spin() {
    for (;;);
  },
  hoard() {
    const hoard = [];
    for (;;) hoard.push(Array(10_000).fill(hoard.length));
  },
  exit: () => process.exit(1),
};

/** Does to its thread what `src` names. */
export default {
  async generate(step) {
    await FATES[step.src]();
    return (out) => out.element("p", {}, "It has survived.");
  },
};
