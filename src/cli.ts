#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Command } from "commander";
import { byteSize, type SiteFlags, siteOptionsOf, wholeNumber, withSiteFlags } from "./commands/site-flags.js";
import { ImagoError } from "./errors.js";
import { describeError } from "./site/report.js";

const { description, version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const program = new Command("imago").description(description).version(version);

// Each command's module is loaded when it is run, so that none pays for the others.

withSiteFlags(program.command("serve"))
  .description("serve a site over HTTP")
  .argument("[dir]", "the site's folder", ".")
  .option("--port <number>", "the port; 0 takes a free one", wholeNumber(0, 65535), 8888)
  .option("--host <address>", "the address to listen on", "127.0.0.1")
  .option("--base-path <path>", "serve the site under this path, such as /cocoon")
  .option("--cache-size <size>", "the most that the cache holds, such as 64MB (default: 128MB)", byteSize)
  .option("--workers <number>", "how many render threads compute at once (default: cores + 1)", wholeNumber(1, 256))
  .option("--queue <number>", "how many requests may wait for a thread (default: 512)", wholeNumber(0, 100_000))
  .action(async (folder: string, { host, port, ...flags }: SiteFlags & { host: string; port: number }) => {
    const { serve } = await import("./commands/serve.js");
    await serve(siteOptionsOf(folder, flags), host, port);
  });

withSiteFlags(program.command("render"))
  .description("write one page to standard output")
  .argument("<path>", "the page's path, with any query")
  .option("--site <dir>", "the site's folder", ".")
  .action(async (path: string, { site, ...flags }: SiteFlags & { site: string }) => {
    const { render } = await import("./commands/render.js");
    if (!(await render(siteOptionsOf(site, flags), path))) process.exitCode = 1;
  });

try {
  await program.parseAsync();
} catch (error) {
  process.stderr.write(`imago: ${describeError(ImagoError.from(error))}\n`);
  process.exitCode = 1;
}
