import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";

export function findProgram(name: string, moreFolders: string[] = []) {
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...moreFolders];
  return folders
    .map((folder) => join(folder, name))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/** For `describe.skipIf(lacks(…))`. It says what is skipped, and fails where nothing may be. */
export function lacks(what: string, found: unknown) {
  if (found) return false;
  if (process.env.IMAGO_TEST_ALL) throw new Error(`${what} is not installed, and IMAGO_TEST_ALL allows no skip`);
  process.stderr.write(`Skipped: the tests that need ${what}, which is not installed.\n`);
  return true;
}
