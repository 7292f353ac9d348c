import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { ImagoError, messageOf } from "../../base/errors.js";
import { pathOfUri, schemeOf } from "../../base/uri.js";
import type { TransformFlags } from "./declare.js";
import { destinationsOf, STANDARD_STREAM } from "./destinations.js";
import { Messages } from "./messages.js";
import { Runner } from "./runner.js";
import type { Given } from "./thread.js";
import { ResultWriter } from "./writer.js";

/** Applies one stylesheet to each document. False if any failed, which does not stop the others. */
export async function transform(stylesheetName: string, names: string[], flags: TransformFlags): Promise<boolean> {
  const { out, param = [], catalog: catalogs = [], template, mode, assert } = flags;
  const inputs = [stylesheetName, ...names];
  if (inputs.filter((name) => name === STANDARD_STREAM).length > 1) refuse("standard input can be read only once.");
  if (template !== undefined && mode !== undefined) refuse("give --template or --mode, not both.");
  const parameters = Object.fromEntries(param.map(readParameter));
  await Promise.all(catalogs.map(read));
  const destinations = destinationsOf(names.length > 0 ? names : [stylesheetName], out);
  // Naming the one document as the one output file asks for it to be replaced.
  const writer = new ResultWriter(destinations[0] && "path" in destinations[0] ? [stylesheetName] : inputs);

  const messages = new Messages(destinations.length, destinations[0] === undefined);
  const runner = new Runner((text) => messages.say(text));
  let stylesheet: Given | undefined;
  let failures = 0;
  try {
    stylesheet = await read(stylesheetName);
    await runner.run({ stylesheet, parameters, catalogs });
    for (const [at, destination] of destinations.entries()) {
      const name = names.at(at);
      let document: Given | undefined;
      try {
        messages.starting(name ?? stylesheetName);
        document = name === undefined ? undefined : await read(name);
        await writer.write(await runner.run({ document, destination, template, mode, assert }), name ?? stylesheetName);
      } catch (thrown) {
        failures++;
        messages.failure(thrown, [stylesheet, document], name);
        if (runner.isLost) break;
      }
    }
    return failures === 0;
  } catch (thrown) {
    messages.failure(thrown, [stylesheet]);
    return false;
  } finally {
    messages.finish(failures);
    await runner.close();
  }
}

function readParameter(text: string): [name: string, value: string] {
  // The URI in a name may hold an equals sign.
  const [, name, value] =
    /^((?:Q?\{[^}]*\})?[^=]+)=([^]*)$/.exec(text) ?? refuse(`write --param NAME=VALUE, not "${text}".`);
  return [name, value];
}

/** A pipe will do too, as a shell gives for <(command). */
async function read(name: string): Promise<Given> {
  if (name === STANDARD_STREAM) return { uri: pathToFileURL("stdin").href, bytes: await buffer(process.stdin) };
  const path = schemeOf(name) === "file" ? pathOfUri(name) : name;
  try {
    return { uri: pathToFileURL(path).href, bytes: await readFile(path) };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EISDIR") refuse(`${name} is a folder. Name its files, as in ${name.replace(/\/*$/, "/*.xml")}.`);
    if (code !== "ENOENT") throw new ImagoError("IMAGO_BAD_SOURCE", `${name} cannot be read: ${messageOf(error)}`);
    const advice = /^https?:/i.test(name) ? " Only local files are read." : "";
    throw new ImagoError("IMAGO_NOT_FOUND", `${name} does not exist.${advice}`);
  }
}

function refuse(message: string): never {
  throw new ImagoError("IMAGO_CONFIGURATION", message);
}
