import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:net";

/** Below the ports that systems hand out by themselves, to servers on port 0 and to clients. */
const RANGE = [12_000, 32_000] as const;

/** A port that no other test takes, even while its server is starting or down. */
export async function freePort() {
  for (;;) {
    const port = randomInt(...RANGE);
    // The UDP port of the same number is the lock, which this process holds until it ends.
    const lock = createSocket("udp4").unref();
    try {
      await once(lock.bind(port, "127.0.0.1"), "listening");
      const trial = createServer().listen(port, "127.0.0.1");
      await once(trial, "listening");
      await once(trial.close(), "close");
      return port;
    } catch (error) {
      lock.close();
      if (error.code !== "EADDRINUSE") throw error;
    }
  }
}
