import { type Command, InvalidArgumentError, Option } from "commander";
import type { LogLevel } from "../log.js";
import type { SiteOptions } from "../site/options.js";

const LOG_LEVELS: readonly LogLevel[] = ["trace", "debug", "info", "warn", "error", "fatal", "silent"];

export interface SiteFlags extends Omit<SiteOptions, "allowPaths"> {
  readonly allowPath?: string[];
}

/** Adds the flags of every command that opens a site. */
export function withSiteFlags(command: Command): Command {
  return command
    .option("--state <dir>", "where Imago stores what it keeps (default: DIR/.imago)")
    .option("--allow-path <path>", "a folder or file outside the site that may be read; repeatable", collect)
    .addOption(new Option("--log-level <level>", "the least that is logged").choices(LOG_LEVELS).default("info"));
}

export function siteOptionsOf(folder: string, { allowPath, ...flags }: SiteFlags): SiteOptions {
  return { ...flags, folder, allowPaths: allowPath };
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}
