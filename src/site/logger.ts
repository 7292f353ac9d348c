import { destination, type Logger, pino } from "pino";
import type { SiteOptions } from "./options.js";

const STANDARD_ERROR = 2;

/** JSON lines for programs, and plain lines for a person at a terminal. */
export function createLogger({ logLevel = "info", logDestination }: SiteOptions): Logger {
  const options = { level: logLevel, base: null, formatters: { level: (level: string) => ({ level }) } };
  return pino(
    options,
    logDestination ?? (process.stderr.isTTY ? plainLines : destination({ fd: STANDARD_ERROR, sync: true })),
  );
}

export const plainLines = {
  write(line: string): void {
    const { level, msg }: { level: string; msg: string } = JSON.parse(line);
    // Text from a request must not reach the terminal as an escape sequence.
    process.stderr.write(`${level}: ${msg.replace(/[^\P{Cc}\n]/gu, "\uFFFD")}\n`);
  },
};
