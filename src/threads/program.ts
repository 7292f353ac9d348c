import { type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";

export interface Ended {
  /** What it wrote on its standard error. */
  readonly report: string;
  /** The signal or the status, unless that is 0. */
  readonly failure?: string;
}

/** Runs a program to its end, and rejects if it cannot be started. Started by a task, it is killed with the thread. */
export async function runProgram(
  path: string,
  command: readonly string[],
  options: Pick<SpawnOptions, "cwd" | "env">,
): Promise<Ended> {
  const child = spawn(path, command, { ...options, stdio: ["ignore", "ignore", "pipe"] });
  await once(child, "spawn");
  const [report, [status, signal]] = await Promise.all([text(child.stderr), once(child, "close")]);
  return { report, failure: status === 0 ? undefined : (signal ?? `status ${status}`) };
}
