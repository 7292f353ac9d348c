import iconv from "iconv-lite";

export interface Section {
  /** The line between the dashes. */
  title: string;
  verb: string;
  words: string[];
  text: string;
}

export const METHODS = new Set(["GET", "HEAD", "POST", "PUT", "DELETE"]);

export function readSections(source: string) {
  const [, ...parts] = source.split(/(?<=^|\n)-- (.+?) --\n/);
  const sections: Section[] = [];
  for (let at = 0; at < parts.length; at += 2) {
    const title = parts[at];
    const [verb] = title.split(" ", 1);
    const rest = title.slice(verb.length).trim();
    sections.push({ title, verb, words: METHODS.has(verb) ? [rest] : quotedWords(rest), text: parts[at + 1] });
  }
  return sections;
}

function quotedWords(text: string) {
  return [...text.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map(([, double, single, bare]) => double ?? single ?? bare);
}

/** Header lines, an empty line, the body. */
export function headAndBody(text: string) {
  const [head, ...body] = `\n${text}`.split("\n\n");
  const headers: Record<string, string> = {};
  for (const line of head.split("\n").filter(Boolean)) {
    const [name, ...value] = line.split(":");
    headers[name.trim().toLowerCase()] = value.join(":").trim();
  }
  return { headers, body: body.join("\n\n") };
}

export function fileBytes(text: string, options: string[]) {
  if (options.includes("base64")) return Buffer.from(text, "base64");
  const lines = options.includes("crlf") ? text.replaceAll("\n", "\r\n") : text;
  const encoding = options.find((option) => option.startsWith("encoding="))?.slice("encoding=".length) ?? "utf-8";
  return iconv.encode(options.includes("bom") ? `\ufeff${lines}` : lines, encoding);
}
