import { ImagoError, isNotFound, isUnavailable } from "../../base/errors.js";
import { isRemote } from "../../base/uri.js";
import { builtInDtd } from "../../engine/xml/dtd/built-in.js";
import type { ExternalId } from "../../engine/xml/dtd/external.js";
import { addUnreadDtds, type Dependencies } from "../dependencies.js";
import { withoutCredentials } from "./credentials.js";
import { AllowedHosts } from "./hosts.js";

interface Reader {
  readonly dependencies: Dependencies;
  readGuarded(uri: string): Uint8Array;
}

/** Why a DTD that is no file of the site is not asked for, if it is not. */
export function dtdRefusal(uri: string, allowedHosts: readonly string[]): string | undefined {
  if (!isRemote(uri) || !URL.canParse(uri)) return "this document cannot read from there.";
  return new AllowedHosts(allowedHosts).refusal(new URL(uri));
}

/** Fetches a DTD from an allowed host. Of any other it notes that it was not read, unless it is built in. */
export function readRemoteDtd(
  uri: string,
  id: ExternalId,
  reader: Reader,
  allowedHosts: readonly string[],
): Uint8Array | undefined {
  const unread = (reason: string): undefined => {
    if (builtInDtd(id)) return;
    const shown = withoutCredentials(uri);
    const message =
      `the DTD ${shown} is not read, so its entities, default values and IDs are missing: ${reason} ` +
      "A copy is used if WEB-INF/entities/catalog maps to it.";
    addUnreadDtds(reader.dependencies, [[shown, { namedIn: id.baseUri, message }]]);
  };
  const refusal = dtdRefusal(uri, allowedHosts);
  if (refusal) return unread(refusal);
  try {
    return reader.readGuarded(uri);
  } catch (thrown) {
    if (thrown instanceof ImagoError && thrown.code === "IMAGO_UNSUPPORTED") {
      return unread("a sitemap, and what routing reads, cannot wait for another host.");
    }
    if (isUnavailable(thrown) && builtInDtd(id)) return undefined;
    // The page exists though a part of it is missing, so this is no 404.
    if (!isNotFound(thrown)) throw thrown;
    const remedy = "Correct the name, or map it in WEB-INF/entities/catalog.";
    throw new ImagoError("IMAGO_BAD_SOURCE", `the DTD ${thrown.message} ${remedy}`);
  }
}
