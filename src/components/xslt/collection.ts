import { unescape } from "node:querystring";
import { ImagoError, messageOf } from "../../base/errors.js";
import type { Source } from "../../sources/source.js";

/** The URIs of the files that Saxon's form `folder?select=*.xml;recurse=yes` names. */
export function listCollection(uri: string, open: (uri: string) => Source): string[] {
  const [folderUri, ...query] = uri.split("?");
  const options = new Map(query.join("?").split(/[;&]/).map(readOption));
  const wanted = selectPattern(options.get("select") ?? "*");
  const recurse = ["yes", "true"].includes(options.get("recurse") ?? "");
  // Symbolic links may lead in a circle.
  const visited = new Set<string>();

  function filesIn(folder: Source): string[] {
    return folder.list().flatMap((entry) => {
      const file = entry.file();
      if (!file?.isFolder) return file && wanted.test(file.name) ? [entry.uri] : [];
      if (!recurse || visited.has(file.path)) return [];
      visited.add(file.path);
      return filesIn(entry);
    });
  }

  const folder = open(folderUri);
  const facts = folder.file();
  if (!facts?.isFolder) throw new ImagoError("IMAGO_BAD_SOURCE", `the collection ${folderUri} is not a folder.`);
  visited.add(facts.path);
  return filesIn(folder);
}

function readOption(option: string): [name: string, value: string] {
  const [name, ...value] = option.split("=");
  return [name, unescape(value.join("="))];
}

/** `*` is any text and `.` is itself; the rest is a regular expression, as in `*.(xml|tei)`. */
function selectPattern(select: string): RegExp {
  try {
    return new RegExp(`^(?:${select.replaceAll(".", "\\.").replaceAll(/\*+/g, ".*")})$`);
  } catch (thrown) {
    throw new ImagoError("IMAGO_BAD_SOURCE", `select=${select} is not a pattern of file names: ${messageOf(thrown)}`);
  }
}
