import { accessSync, constants, existsSync, lstatSync, realpathSync, renameSync, symlinkSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { messageOf } from "../../base/errors.js";
import type { Log } from "../../base/log.js";
import { namesBelow, realPathOf } from "../../base/paths.js";

const STATE = ".imago";
/** The link that Kubernetes swaps to update a volume. */
const VOLUME_DATA = "..data";

/** An absolute path that keeps its links, and those by which a shell has reached the current folder. */
export function namedPath(path = "."): string {
  if (isAbsolute(path)) return resolve(path);
  const { PWD = "" } = process.env;
  const throughShell = isAbsolute(PWD) && realPathOf(PWD) === process.cwd() ? resolve(PWD, path) : undefined;
  return throughShell && realPathOf(throughShell) === realPathOf(resolve(path)) ? throughShell : resolve(path);
}

/** The path that leads to the folder's current release, if a symbolic link chooses that. */
export function releasePointer(folder: string | undefined): string | undefined {
  const named = namedPath(folder);
  if (existsSync(join(named, VOLUME_DATA))) return join(named, VOLUME_DATA);
  return existsSync(named) && realPathOf(named) !== named ? named : undefined;
}

/** Undefined while it leads nowhere, as between the two steps of `ln -sfn`. */
export function releaseAt(pointer: string): string | undefined {
  try {
    return realpathSync.native(pointer);
  } catch {
    return undefined;
  }
}

/** The default is in the site's folder, unless that is a release, which will be deleted some day. */
export function stateFolderOf({ folder, state }: { folder?: string; state?: string }): string {
  if (state !== undefined) return realPathOf(resolve(state));
  const named = namedPath(folder);
  const inside = join(named, STATE);
  const beside = placeBesideLink(named);
  return realPathOf(beside && (existsSync(beside) || !existsSync(inside)) ? beside : inside);
}

/** Takes a default state folder out of the release that holds it, and leaves a link for those who name that release. */
export function rescueState(folder: string | undefined, log: Log): void {
  const named = namedPath(folder);
  const inside = join(realPathOf(named), STATE);
  const beside = placeBesideLink(named);
  if (!beside || !existsSync(inside) || lstatSync(inside).isSymbolicLink()) return;
  if (existsSync(beside)) return log.warn(`${inside} is not used, as the state folder is ${beside}.`);
  try {
    renameSync(inside, beside);
    log.info(`moved the state folder to ${beside}, where it outlasts this release`);
    symlinkSync(beside, inside);
  } catch (error) {
    log.warn(`the state folder could not be moved to ${beside} and linked: ${messageOf(error)}`);
  }
}

/** For /srv/current/web, where `current` is a link, /srv/.imago-current-web. A later link may itself lie in a release. */
function placeBesideLink(named: string): string | undefined {
  if (realPathOf(named) === named) return undefined;
  const paths: string[] = [];
  // Links at the top, such as /var on macOS, are the system's.
  for (let path = named; dirname(dirname(path)) !== dirname(path); path = dirname(path)) paths.unshift(path);
  return paths
    .filter((path) => existsSync(path) && lstatSync(path).isSymbolicLink())
    .map((link) => join(dirname(link), [STATE, ...relative(dirname(link), named).split(sep)].join("-")))
    .find((place) => existsSync(place) || isWritable(dirname(place)));
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * Programs such as Java do not start in a deleted folder. If the process stands in the folder's release, this gives a
 * function that moves it on to the next.
 */
export function workingFolderMover(folder: string | undefined): (() => void) | undefined {
  const pointer = releasePointer(folder);
  const names = pointer && namesBelow(realPathOf(pointer), process.cwd());
  if (!names) return undefined;
  return () => process.chdir([join(pointer, ...names), pointer].find((each) => existsSync(each)) ?? sep);
}
