import { describePlace } from "../base/errors.js";
import type { SiteOptions } from "../site/options.js";
import { withDocument } from "./document.js";
import { print } from "./print.js";

/** Prints a document's problems, one a line. False if it has any. */
export function validate(options: SiteOptions, file: string): Promise<boolean> {
  return withDocument(options, file, async ({ publisher, source }) => {
    const { valid, addon, problems } = await publisher.validate(source);
    const lines = problems.map(({ message, file: uri, ...place }) => `${describePlace({ uri, ...place })} ${message}`);
    const count = problems.length === 1 ? "1 problem" : `${problems.length} problems`;
    await print([...lines, valid ? `${source} is valid ${addon}.` : `${source} has ${count}.`, ""].join("\n"));
    return valid;
  });
}
