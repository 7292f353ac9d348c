import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, posix, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { ImagoError } from "../../errors.js";
import type { EntityLoader, ExternalId } from "../../xml/dtd/external.js";
import { LONGEST_STRETCH } from "./limits.js";

export const PUT_IT_BESIDE = "DTDs are not fetched. Put a copy of it in the folder of the file that you import.";

/** Reads the DTDs and entities of a file from its own folder and below, since the file may be a stranger's. */
export function neighbourLoader(file: string): EntityLoader {
  const folder = realpathSync(dirname(file));
  let bytesLeft = LONGEST_STRETCH;
  return (id) => {
    const path = candidatesFor(id, folder).find((candidate) => isFileIn(folder, candidate));
    if (path === undefined) {
      if (id.role === "dtd") return undefined;
      const message = `the entity "${id.systemId}" is not a file in ${folder} or below it. Put it there.`;
      throw new ImagoError("IMAGO_BAD_SOURCE", message);
    }
    bytesLeft -= statSync(path).size;
    if (bytesLeft < 0) {
      const message =
        `with "${id.systemId}", the DTDs and external entities pass the limit of ` +
        `${LONGEST_STRETCH.toLocaleString("en")} bytes. Put the entities' text into the document itself.`;
      throw new ImagoError("IMAGO_LIMIT", message);
    }
    return { uri: pathToFileURL(path).href, bytes: readFileSync(path) };
  };
}

/** A DTD that is named elsewhere, as on the web, may have a copy in the folder. */
function candidatesFor({ systemId, baseUri, role }: ExternalId, folder: string): string[] {
  const url = URL.canParse(systemId, baseUri) ? new URL(systemId, baseUri) : undefined;
  const named = url?.protocol === "file:" && url.host === "" ? [fileURLToPath(url)] : [];
  return role === "dtd" ? [...named, join(folder, posix.basename(systemId.replaceAll("\\", "/")))] : named;
}

function isFileIn(folder: string, path: string): boolean {
  return existsSync(path) && realpathSync(path).startsWith(join(folder, sep)) && statSync(path).isFile();
}
