import { destination, pino } from "pino";
import type { Log } from "../log.js";
import type { SiteOptions } from "./options.js";
import { relativeToSite } from "./report.js";

const STANDARD_ERROR = 2;

export const plainLines = {
  write(line: string): void {
    const { level, msg }: { level: string; msg: string } = JSON.parse(line);
    // Text from a request must not reach the terminal as an escape sequence.
    process.stderr.write(`${level}: ${msg.replace(/[^\P{Cc}\n]/gu, "\uFFFD")}\n`);
  },
};

/** JSON lines for programs, and plain lines for a person at a terminal. Files are named from the site's root. */
export function createLogger({ logLevel = "info", logDestination }: SiteOptions, root: string): Log {
  const logger = pino(
    { level: logLevel, base: null, formatters: { level: (level) => ({ level }) } },
    logDestination ?? (process.stderr.isTTY ? plainLines : destination({ fd: STANDARD_ERROR, sync: true })),
  );
  const at = (level: keyof Log) => (message: string) => logger[level](relativeToSite(message, root));
  return { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
}
