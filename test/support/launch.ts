import { spawn } from "node:child_process";
import { once } from "node:events";

/** Starts a server, and waits until its log says `ready`. Gives a function that ends it. */
export async function launchServer(program: string, args: string[], options: object, ready: string) {
  const server = spawn(program, args, options);
  const exited = once(server, "exit");
  await new Promise<void>((resolve, reject) => {
    let log = "";
    server.stderr.on("data", (chunk) => {
      log += chunk;
      if (log.includes(ready)) resolve();
    });
    server.on("exit", () => reject(new Error(`${program} did not start:\n${log}`)));
  });
  return (signal: NodeJS.Signals) => {
    server.kill(signal);
    return exited;
  };
}
