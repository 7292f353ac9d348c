import { ImagoError } from "../../base/errors.js";
import { StepContext } from "../../pipeline/step-context.js";
import { type Dependencies, noDependencies } from "../../sources/dependencies.js";
import { dtdRefusal } from "../../sources/remote/dtd.js";
import { fill, knownStart } from "./blanks.js";
import { fillingsOf, namesFile } from "./files.js";
import { contextAt, type Place, report } from "./place.js";

/** The documents of one `src` mostly share a DTD, and a site may have millions. */
const SAMPLE = 5;

export function reportUnreadDtds(place: Place, { unreadDtds }: Dependencies): void {
  for (const [uri, { namedIn, message }] of unreadDtds ?? []) {
    // A check asks no host, but the server will.
    if (!dtdRefusal(uri, contextAt(place).site.allowedHosts)) continue;
    report(place, { severity: "warning", code: "IMAGO_UNREAD_DTD", message, location: { uri: namedIn } });
  }
}

/** Looks at the DTDs of the first documents that fit a `src` with blanks. */
export function sampleDtds(place: Place, src: string): void {
  // With a blank at the start, any file of the site may fit.
  if (!namesFile(src) || (knownStart(src) === "" && !src.endsWith(".xml"))) return;
  const dependencies = noDependencies();
  const context = new StepContext(place.dryRun.surroundings(place.scope), dependencies);
  let left = SAMPLE;
  for (const filling of fillingsOf(src, context)) {
    try {
      context.open(fill(src, filling)).treeNow();
    } catch (thrown) {
      // A file may fit and yet be no document that a request asks for.
      if (!(thrown instanceof ImagoError)) throw thrown;
    }
    if (--left === 0) break;
  }
  reportUnreadDtds(place, dependencies);
}
