import { pino } from "pino";
import type { Log } from "../base/log.js";
import { writeLog } from "./log-output.js";
import type { SiteOptions } from "./options.js";
import { relativeToSite } from "./report.js";

const jsonLines = {
  write: (line: string) => writeLog(line, (msg) => `${JSON.stringify({ level: "warn", time: Date.now(), msg })}\n`),
};

export const plainLines = {
  write(line: string): void {
    const { level, msg }: { level: string; msg: string } = JSON.parse(line);
    // Text from a request must not reach the terminal as an escape sequence.
    writeLog(`${level}: ${msg.replace(/[^\P{Cc}\n]/gu, "\uFFFD")}\n`, (loss) => `warn: ${loss}\n`);
  },
};

/** JSON lines for programs, and plain lines for a person at a terminal. Files are named from the site's root. */
export function createLogger({ logLevel = "info", logDestination }: SiteOptions, root: string): Log {
  const logger = pino(
    { level: logLevel, base: null, formatters: { level: (level) => ({ level }) } },
    logDestination ?? (process.stderr.isTTY ? plainLines : jsonLines),
  );
  const at = (level: keyof Log) => (message: string) => {
    try {
      logger[level](relativeToSite(message, root));
    } catch {
      // A program's own destination has failed, and there is nowhere to tell of that.
    }
  };
  return { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
}
