import { readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { findProgram, lacks } from "../support/needs.js";
import { writeFiles } from "../support/site.js";
import { fileBytes, headAndBody, METHODS, readSections } from "./case-file.js";
import { Client } from "./client.js";
import { ILL_FORMED, items } from "./compare.js";
import { type Server, startServer } from "./server.js";

const CASES = join(import.meta.dirname, "cases");
const SKIPPED = lacks("Apache FOP", process.env.IMAGO_FOP || findProgram("fop")) ? ["serialize-fo-pdf"] : [];

let server: Server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server?.stop());

describe.each(readdirSync(CASES))("%s", (group) => {
  const names = readdirSync(join(CASES, group)).map((file) => basename(file, ".case"));
  it.for(names)("answers as %s records", async (name, { skip }) => {
    skip(SKIPPED.includes(name));
    expect.hasAssertions();
    await runCase(name, readFileSync(join(CASES, group, `${name}.case`), "utf8"));
  });
});

async function runCase(name: string, source: string) {
  const folder = join(server.folder, name);
  const client = new Client(server, name);
  let request = "";
  for (const { title, verb, words, text } of readSections(source)) {
    const [subject, ...options] = words;
    if (verb === "file") {
      writeFiles(folder, { [subject]: fileBytes(text, options) });
    } else if (verb === "delete") {
      rmSync(join(folder, subject));
    } else if (METHODS.has(verb)) {
      request = title;
      server.log.length = 0;
      await client.send(verb, subject, text);
    } else if (verb === "expect") {
      check(client, subject, text, [request, ...server.log].join("\n"));
    } else {
      throw new Error(`unknown section: ${title}`);
    }
  }
}

function check(client: Client, mode: string, expected: string, label: string) {
  const { headers, body } = headAndBody(expected);
  expect(headers, "the case states a status").toHaveProperty("status");
  expect(Object.fromEntries(Object.keys(headers).map((name) => [name, client.header(name)])), label).toEqual(headers);
  if (mode === "status") return;
  const actual = client.text(mode);
  if (mode === "contains") {
    for (const line of body.split("\n").filter(Boolean)) {
      if (line.startsWith("!")) expect(actual, label).not.toContain(line.slice(1));
      else expect(actual, label).toContain(line);
    }
    return;
  }
  const wanted = items(body, mode);
  if (mode.startsWith("xml")) expect(wanted.at(-1), "the case's own body").not.toContain(ILL_FORMED);
  expect(items(actual, mode), label).toEqual(wanted);
}
